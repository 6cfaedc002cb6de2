"""The bundled games: one folder of data each."""
