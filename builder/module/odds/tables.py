"""Reading a combat table in the toolbar's code: the column for some odds, and the cell for a roll."""

from builder.module.script import Code, choice, words
from vassal_io.write.text import markup, quoted
from wargame.charts import Chart
from wargame.combat import first_number, threshold
from wargame.combat_settings import Combat

ENDLESS = 999


def base_column(combat: Combat, chart: Chart, attack: Code, defense: Code, scale: int) -> Code:
    """Counted from 0, and running on past the table's ends. Raises ValueError if its headings are no odds."""
    kind = combat.odds_on(chart.id)
    steps = [threshold(heading, kind) for heading in chart.columns]
    first, last, is_linear = steps[0], steps[-1], kind in ("difference", "strength")
    # The odds are `over / under`.
    over, under = (
        (f"(1L*{attack}-{defense})" if kind == "difference" else f"1L*{attack}"),
        f"1L*{defense}",
    )
    under = f"{scale}L" if is_linear else under

    def past(step: int) -> Code:
        odds = steps[step]
        return (
            f"Math.floorDiv({over}*{odds.denominator}-({odds.numerator})*{under},{under}*{odds.denominator})"
        )

    code = past(0)
    if not is_linear:
        short = f"Math.floorDiv({over}*{first.denominator}-{under}*{first.numerator},{over}*{first.numerator or 1})"
        code = choice(f"{over}<=0", f"-{ENDLESS}L", short)
    for index, step in enumerate(steps):
        reached = f"{index}L" if step < last else f"({index}+{past(-1)})"
        code = choice(f"{over}*{step.denominator}>=({step.numerator})*{under}", reached, code)
    if not is_linear:
        nothing = f"-{ENDLESS}L" if first else "0L"
        code = choice(f"{under}==0", choice(f"{over}>0", f"{ENDLESS}L", nothing), code)
    return code


def on_the_table(chart: Chart, column: Code) -> Code:
    return f"Math.min(Math.max({column},0),{len(chart.columns) - 1})"


def heading(chart: Chart, column: Code) -> Code:
    return _item([markup(each) for each in chart.columns], on_the_table(chart, column))


def cell(combat: Combat, chart: Chart, column: Code, roll: Code) -> Code:
    """In words: `DR: defender retreats`."""
    rows = sorted(range(len(chart.rows)), key=lambda index: first_number(chart.rows[index]))
    row = str(rows[0])
    for index in rows[1:]:
        row = choice(f"{roll}>={int(first_number(chart.rows[index]))}", str(index), row)
    codes = list(dict.fromkeys(code for cells in chart.cells for code in cells))
    numbers = [str(codes.index(code)) for cells in chart.cells for code in cells]
    number = f"Integer.parseInt({_item(numbers, f'{row}*{len(chart.columns)}+{column}')})"
    return _item([result_words(combat, code) for code in codes], number)


def result_words(combat: Combat, code: str) -> str:
    """A ruleset that lists no results reads its cells in its own way."""
    name = combat.results[code].name if code in combat.results else "no effect" if combat.results else ""
    return f"<b>{markup(code)}</b>{f': {markup(name.lower())}' if name else ''}"


def index_of(texts: list[str], chosen: Code) -> Code:
    """Which of these a player chose; -1 for none."""
    code = "-1"
    for index, each in enumerate(texts):
        code = choice(f"{chosen}.equals({words(each)})", str(index), code)
    return code


def _item(texts: list[str], index: Code) -> Code:
    joined = "|".join(each.replace("|", "&#124;") for each in texts)
    return f'{quoted(joined)}.split("\\\\|",-1)[{index}]'
