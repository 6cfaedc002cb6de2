"""The rules that games share, set by the `[rules]` tables of game.toml."""
