"""Positions and orders as plain text."""
