"""From the rows of each table to its part of the game."""
