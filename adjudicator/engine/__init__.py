"""A game as states and actions. It knows no game, no log and no drag."""
