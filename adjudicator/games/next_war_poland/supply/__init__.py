"""Supply lines, and what they cost."""
