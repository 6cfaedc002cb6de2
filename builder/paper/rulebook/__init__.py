"""A game's rules.md as a rulebook: `outline` reads it, `figures` draws for it, and `book` has Typst set it."""
