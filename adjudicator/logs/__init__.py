"""Logs of our own modules: reading them as plays, and writing a play as one."""
