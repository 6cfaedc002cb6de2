"""Each bundled game's own rules. A package here has `RULES`, its rules in the order that they are asked."""

from importlib.util import find_spec


def package_of(ruleset: str) -> str | None:
    """None unless it is a bundled game's."""
    name = ruleset.replace("-", "_")
    package = f"{__name__}.{name}"
    return package if name.isidentifier() and not name.startswith("_") and find_spec(package) else None
