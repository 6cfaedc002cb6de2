"""Telling terrain from a picture of the map, given a few examples."""
