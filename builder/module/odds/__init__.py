"""An attack's odds and its result, worked out on the toolbar from the same data as the referee's."""
