"""`hexwright playtest`: batches of games between computer players, and what they show of a design."""
