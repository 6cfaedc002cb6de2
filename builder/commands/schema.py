"""`hexwright schema`"""

from builder.terminal import say


def run() -> None:
    """Print the JSON Schema of game.toml, for editors.

    `hexwright new` puts a copy in the game's folder. Write it again after upgrading Hexwright.

    \b
    Examples:
      hexwright schema > my-game/game.schema.json
    """
    from wargame.folder.schema import schema_text

    say(schema_text())
