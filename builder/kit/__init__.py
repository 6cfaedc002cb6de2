"""A build: from a game to a folder that holds its module, its print kit, its referee and a page that shows them."""

from builder.kit.making import Built, Part, build, build_errata

__all__ = ["Built", "Part", "build", "build_errata"]
