"""The `hexjudge` command."""

from builder.terminal import application, launch

COMMANDS = ("check", "read", "audit", "actions", "odds", "reach", "supply", "record", "samples")
EXAMPLES = """\b
Examples:
  hexjudge check turn-1.vlog turn-2.vlog --html report.html
  hexjudge odds visegrad --attack 35 --defense 10 --shift -1
  hexjudge read turn.vlog --module game.vmod"""


def main() -> None:
    summary = "Referee VASSAL play-by-email logs against a game's rules."
    launch(application("adjudicator.commands", COMMANDS, summary, EXAMPLES), "hexjudge")
