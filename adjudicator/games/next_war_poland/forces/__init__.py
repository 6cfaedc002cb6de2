"""How pieces come into play: set-up, reinforcements and replacements."""
