"""Counter faces, drawn from a layout, a symbol and a nation's colours."""

from builder.art.counters.faces import CounterArt, face
from builder.art.counters.review import Remark, review

__all__ = ["CounterArt", "Remark", "face", "review"]
