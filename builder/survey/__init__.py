"""Map tables from real geography."""
