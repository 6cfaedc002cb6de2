"""The `hexwright` command."""

from builder.terminal import application, launch

COMMANDS: tuple[str, ...] = (
    "build",
    "site",
    "check",
    "new",
    "games",
    "watch",
    "edit",
    "survey",
    "import",
    "verify",
    "schema",
)
COMMANDS += ("adjudicator.commands.playtest",)
EXAMPLES = """\b
Examples:
  hexwright build visegrad
  hexwright new my-game
  hexwright watch my-game
  hexwright edit my-game"""


def main() -> None:
    summary = "Build a print-and-play kit and a VASSAL module from a folder of game data."
    launch(application("builder.commands", COMMANDS, summary, EXAMPLES), "hexwright")
