"""Steps through plays, hands each event to the chapter of the rules that it falls under, and keeps the rulings."""
