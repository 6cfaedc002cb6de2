"""Strikes and raids, and the damage that they do."""
