"""Logs of other people's modules, read into the referee's terms by a game's `[binding]`."""
