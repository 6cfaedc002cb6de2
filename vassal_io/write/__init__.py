"""Writing VASSAL's traits, components, commands and files. Knows no game."""
