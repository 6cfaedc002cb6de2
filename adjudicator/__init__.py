"""From a log to rulings."""
