"""What is raised when a VASSAL file cannot be used."""


class FormatError(Exception):
    """A module, save or log that cannot be read. The message names the file and the cause."""
