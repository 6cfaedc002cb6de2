"""A game's logs, whatever the module: what happened in them, their order, their gaps and their dice."""
