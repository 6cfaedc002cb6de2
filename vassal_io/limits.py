"""How much a file may hold. Each limit is well above real use; past one, the file is refused."""

MEGABYTE = 1024 * 1024

SAVED_GAME_BYTES = 600 * MEGABYTE
"""A save or log, decoded. The largest real ones come to a little over 200 MB."""
COMMAND_BYTES = 16 * MEGABYTE
COMMANDS = 2_000_000
STEPS = 200_000
UNDOS = 5_000
NESTING = 5_000
"""Commands inside commands, and the traits of one piece."""
BOARDS = 2_000
"""Side by side on one map."""
XZ_MEMORY = 128 * MEGABYTE
ARCHIVE_ENTRIES = 200_000
EXTENSIONS = 500
ENTRY_BYTES = 256 * MEGABYTE
"""One image or set-up inside a module."""
XML_BYTES = 128 * MEGABYTE
XML_DEPTH = 200
XML_ELEMENTS = 1_000_000
METADATA_BYTES = MEGABYTE
EFFECTS = 2_000_000
"""Pieces moved or changed, summed over a log's steps."""
MODULE_TRAITS = 10_000_000
"""Summed over all the pieces that a module defines, with their prototypes filled in."""
