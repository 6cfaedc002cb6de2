"""The names and pixels that logs depend on.

Games by email last months, so nothing here may change within a version: no centre moves, and no map or
property is renamed.
"""

VERSION = 1
