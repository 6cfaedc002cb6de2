"""Editing a game in the browser, for `hexwright edit`."""
