"""Reading a game folder: `game.toml` and its tables."""
