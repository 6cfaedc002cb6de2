"""From table events to the likeliest run of actions, and from that to rulings. It knows no game."""
