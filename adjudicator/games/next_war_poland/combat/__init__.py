"""Ground combat, from the declaration to the advance."""
