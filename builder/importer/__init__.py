"""A game folder from somebody else's module."""
