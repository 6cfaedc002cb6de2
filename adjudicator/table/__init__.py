"""The table as the referee sees it: where pieces stand, and what players do with them."""
