"""The audit: every ruling that a game's logs call for, whatever the game's rules."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from adjudicator.history import continuity
from adjudicator.history.rerolls import typed_rolls, undone_rolls
from adjudicator.history.sequence import History
from adjudicator.history.wording import Wording, check_module, missing_extensions
from adjudicator.rulings import Ruling, Verdict

if TYPE_CHECKING:
    from adjudicator.logs.auditing import OwnModule
    from vassal_io.module import Module


def audit(history: History, module: "Module | None" = None, own: "OwnModule | None" = None) -> list[Ruling]:
    """Continuity and dice, log by log. Places are named by `module`, or else by `own`, or are pixels."""
    rulings = list(continuity.of_the_files(history))
    for before, chapter in zip((None, *history.chapters), history.chapters, strict=False):
        if module:
            check_module(module, chapter.end, str(chapter.path))
        wording = Wording(chapter.end, module, own)
        found = [
            *continuity.of_the_join(before, chapter, wording),
            *continuity.of_undos(chapter, wording),
            *undone_rolls(chapter),
            *typed_rolls(chapter),
        ]
        rulings += sorted(found, key=lambda ruling: ruling.step)
    return [*rulings, *_of_the_module(history, module)]


def _of_the_module(history: History, module: "Module | None") -> Iterator[Ruling]:
    lacking = (
        {missing_extensions(module, one.log): one for one in reversed(history.chapters)} if module else {}
    )
    for message, chapter in lacking.items():
        if message:
            yield continuity.ruling(chapter, 0, Verdict.UNCHECKED, "history.extension", message)
    last = history.chapters[-1]
    played = last.log.metadata.version
    if module and played and played != module.metadata.version:
        message = (
            f"{last.name} was made with module version {played}, "
            f"but {module.path.name} is version {module.metadata.version}."
        )
        yield continuity.ruling(last, 0, Verdict.NOTE, "history.version", message)
