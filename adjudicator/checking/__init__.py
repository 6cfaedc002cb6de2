"""From the files that a player names to a judgement of them."""
