"""Pages that are one file each: their art, their scripts, and the referee's page of a kit.

`pictures` and `packing` also run in the browser, so they use the standard library alone.
"""
