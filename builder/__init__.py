"""From a game to its print kit and VASSAL module."""
