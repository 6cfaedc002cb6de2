"""A game's VASSAL module, made of stock components alone."""

from builder.module.assembly import start_module, write_module

__all__ = ["start_module", "write_module"]
