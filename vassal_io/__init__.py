"""VASSAL's file formats, read and written. Knows no game."""
