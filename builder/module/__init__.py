"""A game's VASSAL module, made of stock components alone."""

from builder.module.assembly import write_module

__all__ = ["write_module"]
