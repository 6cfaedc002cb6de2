"""What the shell offers for a game's name."""

from pathlib import Path


def games(incomplete: str) -> list[str]:
    """The games in this folder, and the bundled ones. Where none fits, the shell offers files."""
    from wargame.folder.locate import SETTINGS, bundled

    here = sorted(path.parent.name for path in Path().glob(f"*/{SETTINGS}"))
    return [name for name in dict.fromkeys((*here, *bundled())) if name.startswith(incomplete)]
