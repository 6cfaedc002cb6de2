"""What can be wrong with a game whose every cell reads well."""
