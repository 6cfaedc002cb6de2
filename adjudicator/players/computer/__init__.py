"""The computer player. It reads a game only through its verbs, its objectives and its combat table."""
