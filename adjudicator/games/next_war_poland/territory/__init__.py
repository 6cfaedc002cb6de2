"""Who holds what, and what that is worth."""
