"""Aircraft, their missions, and the fire at them."""
