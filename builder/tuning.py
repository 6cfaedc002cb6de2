"""Setting the process up for a build, which is short, uses every core and keeps nearly all that it makes."""

import gc
import sys

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3
"""The names of glibc's settings."""
_MEGABYTE = 1 << 20


def tune_for_a_build() -> None:
    # A search for cycles would find little.
    gc.disable()
    # The threads that render and pack need the interpreter only for moments, and should not wait 5 ms for each.
    sys.setswitchinterval(0.0005)
    if sys.platform == "linux":
        from ctypes import CDLL

        # Each picture can then use the last one's memory. Getting it afresh from the system is 5% of a build.
        if setting := getattr(CDLL(None), "mallopt", None):
            setting(_MMAP_THRESHOLD, 32 * _MEGABYTE)
            setting(_TRIM_THRESHOLD, 64 * _MEGABYTE)
