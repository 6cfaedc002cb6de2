"""Themes: the colours, marks and lettering of maps, counters and charts, as data."""

from builder.art.themes.reading import BUNDLED, load_theme, theme_of
from builder.art.themes.theme import Style, Theme

__all__ = ["BUNDLED", "Style", "Theme", "load_theme", "theme_of"]
