"""Driving an installed VASSAL, which alone can say that a module works."""
