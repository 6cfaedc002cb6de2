"""Questions that a player asks of a position before sending a turn."""
