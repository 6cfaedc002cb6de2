"""Changing rows of a designer's tables, and nothing else in their files."""
