"""Moves by land, air and sea."""
