"""The `hexwright` commands, one a file. Each imports its work only when it runs."""
