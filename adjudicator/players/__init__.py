"""Computer players, batches of games, and play by people at one screen. None of it knows a particular game."""
