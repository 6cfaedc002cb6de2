"""What is raised when a user's input cannot be used."""


class InputError(Exception):
    """Input that cannot be used. The message names the file and the cause."""
