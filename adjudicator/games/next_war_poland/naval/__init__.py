"""Sea control, ships and mines."""
