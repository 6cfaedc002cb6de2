"""A live page of a game, for `hexwright watch`."""
