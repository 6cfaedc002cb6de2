"""A playtest's figures in words, for the terminal and the page."""

from collections.abc import Iterator, Sequence

from adjudicator.engine.findings import listed
from adjudicator.players.playtest.figures import CAVEAT, Figures
from wargame.wording import counted

BAR = 24
MOST_NAMED = 8
NEVER = {
    "moved_or_fought": "Units that neither moved nor fought",
    "fought": "Units that never fought",
    "contested": "Objectives that were never attacked or taken",
    "entered": "Hexes that no unit entered",
}


def percent(share: float) -> str:
    return f"{share:.0%}"


def heading(found: Figures) -> str:
    options = [f"{name} = {choice}" for name, choice in found["options"].items()]
    randoms = [
        f"{found['sides'][side]} played at random"
        for side, who in found["players"].items()
        if who == "random"
    ]
    return "; ".join([f"{found['title']}, {found['scenario_name']}", *options, *randoms])


def win_rows(found: Figures) -> list[tuple[str, int, float, str]]:
    """Each outcome's name, count, share and interval."""
    games = found["games"] - found["unfinished"] or 1
    rows = [
        (
            name,
            found["wins"][id_],
            found["wins"][id_] / games,
            " to ".join(map(percent, found["intervals"][id_])),
        )
        for id_, name in found["sides"].items()
    ]
    return rows + [("Drawn", found["draws"], found["draws"] / games, "")] * bool(found["draws"])


def balance(found: Figures) -> str:
    """What can be said, and no more."""
    if not any(found["wins"].values()):
        return "No game was won by either side."
    leader = max(found["wins"], key=found["wins"].get)
    if all(
        found["intervals"][leader][0] > high
        for side, (_, high) in found["intervals"].items()
        if side != leader
    ):
        return f"The {found['sides'][leader]} side wins more often than luck explains."
    return "Neither side wins more often than luck explains."


def changes(found: Figures) -> Iterator[str]:
    for side, change in found["change"].items():
        share, low, high = (f"{100 * each:+.0f}" for each in (change["share"], *change["interval"]))
        verdict = "is more than luck" if change["clear"] else "could be luck"
        yield f"{found['sides'][side]} wins: {share} in 100 ({low} to {high}), which {verdict}."


def length(found: Figures) -> str:
    lengths = found["length"]
    early = sum(count for turns, count in lengths["games"].items() if int(turns) < lengths["most"])
    if not early:
        return f"Every game went its full {counted(lengths['most'], 'turn')}."
    quickest = f"{counted(early, 'game')} ended early, the quickest after {next(iter(lengths['games']))}."
    return f"{lengths['mean']:.1f} turns of {lengths['most']} on average. {quickest}"


def place(fight: Figures) -> str:
    return f"{fight['name']} ({fight['place']})" if fight["name"] else str(fight["place"])


def _some(names: Sequence[str]) -> str:
    rest = [f"{len(names) - MOST_NAMED:,} more"] * (len(names) > MOST_NAMED + 1)
    return listed([*names[:MOST_NAMED], *rest] if rest else names)


def _grid(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for first, *rest in rows:
        cells = (cell.rjust(width) for cell, width in zip(rest, widths[1:], strict=True))
        yield f"  {first.ljust(widths[0])}  {'  '.join(cells)}".rstrip()


def lines(found: Figures) -> Iterator[str]:
    yield from _of_version(found, found["seed"])
    if "other" in found:
        yield from ("", "-" * 60, "")
        yield from _of_version(found["other"], found["seed"])
        yield from ("", f"From {found['source']} to {found['other']['source']}, on the same seeds")
        yield from (f"  {line}" for line in changes(found))
    yield from ("", CAVEAT)


def _of_version(found: Figures, seed: int) -> Iterator[str]:
    yield f"{heading(found)}: {counted(found['games'], 'game')} from seed {seed}"
    if found["unfinished"]:
        yield from (
            "",
            f"{counted(found['unfinished'], 'game')} could not be finished, and count for nothing below",
        )
        yield from (f"  Seed {each['seed']}: {each['why']}" for each in found["stuck"])
    if found["unfinished"] == found["games"]:
        return
    yield from ("", "Wins, with 95% confidence intervals")
    yield from _grid(
        [
            (name, str(count), percent(share), ("#" * round(BAR * share)).ljust(BAR), interval)
            for name, count, share, interval in win_rows(found)
        ]
    )
    yield from (
        f"  {balance(found)}",
        "",
        "Length",
        f"  {length(found)}",
        "",
        "Steps lost in an average game",
    )
    losses = [
        (found["sides"][side], *(f"{steps:.1f}" for steps in (*turns.values(), sum(turns.values()))))
        for side, turns in found["losses"].items()
    ]
    yield from _grid([("Turn", *next(iter(found["losses"].values())), "All"), *losses])
    if found["fights"]:
        yield from ("", f"Fighting: {found['attacks']:.1f} attacks a game, most of all in")
        yield from _grid([(place(each), f"{each['attacks']:.1f}") for each in found["fights"][:5]])
    for name, columns in found["columns"].items():
        if total := sum(columns.values()):
            yield from ("", f"Columns used: {name}")
            shares = (percent(count / total) if count else "never" for count in columns.values())
            yield from _grid([("", *columns), ("", *shares)])
    yield from ("", "What never mattered")
    never = found["never"]
    for key, title in NEVER.items():
        yield from [f"  {title} ({len(never[key]):,}): {_some(never[key])}"] * bool(never[key])
    yield from (f"  {rule}" for rule in never["rules"])
    yield from ["  Nothing."] * (not any(never.values()))
    yield from ("", "Games to watch, with --keep SEED")
    for each in found["examples"]:
        yield f"  Seed {each['seed']}, {counted(each['turns'], 'turn')}: {each['result']}"
