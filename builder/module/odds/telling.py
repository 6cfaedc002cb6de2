"""What chat says of an attack: its odds when it is declared and again at the roll, and then its result.

No result is told that might be wrong. Where the odds cannot be worked out, the player is asked for the column.
"""

from collections.abc import Callable

from builder.conventions import names
from builder.module.odds import tables
from builder.module.odds.arithmetic import Arithmetic, Sum, scale_of
from builder.module.odds.conditions import Conditions, Scene, is_one_grid
from builder.module.odds.roster import Entry, Roster
from builder.module.odds.state_of_play import overrun_phases
from builder.module.odds.survey import Survey
from builder.module.script import FALSE, Code, Script, all_of, any_of, choice, negated, text, words
from vassal_io.write.keys import named
from vassal_io.write.text import quoted
from wargame.combat import first_number, threshold
from wargame.game import Game

FINEST = 50_000
"""With more parts to a point than this, a sum might outgrow the engine's numbers."""
TELL_ODDS, TELL_RESULT = named("tell odds"), named("tell result")
CHOSEN, TOLD = "OddsChosenTable", "OddsTold"
"""The table that the attacker has chosen, and the last line about odds. Both outlast one command."""
_NO_RESULT = '"none"'
_RECKON = named("reckon")


def can_reckon(game: Game) -> bool:
    """Whether the data says all that there is to the odds."""
    combat = game.rules.combat
    if combat is None or (game.rules.ruleset and "column" in combat.confirm) or scale_of(game) > FINEST:
        return False
    if len(set(overrun_phases(game))) > 1 or (
        combat.leaders and combat.leaders.radius > 1 and not is_one_grid(game)
    ):
        return False
    try:
        for id_ in combat.charts:
            for heading in game.charts[id_].columns:
                threshold(heading, combat.odds_on(id_))
    except ValueError:
        return False
    return True


class Telling:
    def __init__(self, game: Game, script: Script, title: Code, printed: Callable[[], Code]) -> None:
        """`title` gives the target's name, and `printed` takes the steps for the words for the printed factors."""
        assert game.rules.combat
        self.game, self.combat, self.script, self.title = game, game.rules.combat, script, title
        self.charts = [game.charts[id_] for id_ in self.combat.charts]
        self.survey = Survey(game, script, Roster(game, script, scale_of(game)))
        self.line, self.table, self.column, self.die, self.verdict, self.dice = map(
            script.variable, ("Line", "Table", "Column", "Die", "Verdict", "Dice")
        )
        """`column` is blank until it is known. `verdict` is what comes of the attack whatever the roll."""
        is_exact = can_reckon(game) and self._reckoning()
        with script.on(TELL_ODDS):
            self._odds(is_exact, printed)
        with script.on(TELL_RESULT):
            self._result()
        script.set(CHOSEN, '""', on=TELL_RESULT)
        for index, table in enumerate(self.combat.tables.get(id_) for id_ in self.combat.charts):
            if table and table.button:
                script.set(CHOSEN, str(index), on=named(f"note {table.button}"))

    def _odds(self, is_exact: bool, printed: Callable[[], Code]) -> None:
        script, survey = self.script, self.survey
        opening = f'"|<b>Attack on "+{self.title}+"</b>"'
        script.set(self.line, f'{opening}+": turn up the untried units to see the odds."')
        with script.when(f"{survey.untried}==0"):
            script.set(self.line, f"{opening}+{printed()}")
            if is_exact:
                script.fire(_RECKON)
        with script.when(any_of(negated(survey.is_rolling), f"!{text(TOLD)}.equals({text(self.line)})")):
            script.say(text(self.line))
            script.set(TOLD, text(self.line))
        is_settled = f"!{text(self.column)}.isEmpty()"
        is_opposed = all_of(f"{text(self.verdict)}.isEmpty()", f"{survey.untried}==0")
        with script.when(all_of(survey.is_rolling, negated(is_settled), is_opposed)):
            self._ask_the_column()

    # Working it out.

    def _reckoning(self) -> bool:
        script, survey = self.script, self.survey
        tests = Conditions(survey)
        sums = Arithmetic(survey, tests)
        with script.on(_RECKON):
            survey.call_the_roll()
            # A piece that an older module made does not answer, until Refresh Counters.
            with script.when(f"{survey.roster.size}=={survey.expected}"):
                survey.find_the_parts(overrun_phases(self.game).surely)
                is_joined = (
                    f'{text(survey.facts)}.contains("<attacks ")&&{text(survey.facts)}.contains("<defends ")'
                )
                script.set(self.verdict, choice(is_joined, '""', _NO_RESULT))
                with script.when(is_joined):
                    self._against_each_hex(tests, sums)
        survey.finish()
        return sums.is_exact

    def _against_each_hex(self, tests: Conditions, sums: Arithmetic) -> None:
        script, survey = self.script, self.survey
        tests.settle_terrain_changes(Scene(survey.first_hex))
        sums.find_who_is_unsupplied()
        defense, guns = sums.new_sum("Defense"), script.variable("Guns", "0")
        with survey.each_hex() as hex_, survey.roster.each() as unit:
            stands = all_of(survey.defends(unit), unit.has("place", hex_["place"]))
            fires = all_of(survey.fires_in_defence(unit), f"{hex_.index}=={survey.first_hex.index}")
            with script.when(any_of(stands, fires)):
                script.set(guns, f"{guns}+{choice(fires, '1', '0')}")
                sums.add_strength("defense", defense, unit, hex_)
        worst = script.variable("Worst", str(10**9))
        with survey.each_hex() as hex_:
            attack = sums.new_sum("Attack")
            with survey.roster.each() as unit, script.when(survey.attacks(unit)):
                sums.add_strength("attack", attack, unit, hex_)
            totals = (
                sums.totalled("attack-total", attack, hex_),
                sums.totalled("defense-total", defense, hex_),
            )
            self._look_up(
                self._table_for(tests, hex_),
                totals,
                sums.net("shift", hex_),
                sums.net("die", hex_),
                worst,
                guns,
            )
        to_confirm = f'" To confirm: "+{text(survey.open)}.substring(2)+"."'
        with script.when(f"!{text(survey.open)}.isEmpty()"):
            script.append(self.line, to_confirm)
            script.set(self.verdict, _NO_RESULT)

    def _table_for(self, tests: Conditions, hex_: Entry) -> str:
        table = self.script.variable("Using", choice(f"{text(CHOSEN)}.isEmpty()", "-1", CHOSEN))
        for index, chart in enumerate(self.charts):
            if (rules := self.combat.tables.get(chart.id)) and not rules.button:
                with self.script.when(f"{table}<0"):
                    applies = tests.holds(f"the {chart.name}", rules.when, Scene(hex_))
                    self.script.set(table, choice(applies, str(index), table))
        self.script.set(table, f"Math.max({table},0)")
        return table

    def _look_up(
        self, table: str, totals: tuple[Sum, Sum], shift: Sum, die: Sum, worst: str, guns: str
    ) -> None:
        script, combat, (attack, defense) = self.script, self.combat, totals
        for index, chart in enumerate(self.charts):
            if index and chart.id not in combat.tables:
                continue
            with script.when(f"{table}=={index}"):
                base = script.variable(
                    "Base",
                    tables.base_column(combat, chart, attack.value, defense.value, self.survey.roster.scale),
                )
                start = tables.on_the_table(chart, base) if combat.cap_before_shifts else base
                final = tables.on_the_table(chart, f"{start}+{shift.value}")
                is_weak = f"Math.min({start},{base})+{shift.value}<0"
                # Of several hexes, the one that serves the defender best stands for them all.
                rank = f"({is_weak}?0:10000000)+{final}*1000-2*Math.abs({die.value})+({die.value}>0?1:0)"
                with script.when(f"{rank}<{worst}"):
                    script.set(worst, rank)
                    for name, code in ((self.table, str(index)), (self.column, final), (self.die, die.value)):
                        script.set(name, code)
                    is_shifted = f"!{text(shift.words)}.isEmpty()"
                    beyond = FALSE if combat.cap_before_shifts else f"{base}>={len(chart.columns)}"
                    where = f'({base}<0?"under ":{beyond}?"over ":"")+{tables.heading(chart, base)}'
                    fails = is_weak if combat.below_result else FALSE
                    steps = choice(
                        is_shifted,
                        f'{where}+"; "+{text(shift.words)}.substring(2)+": "+{choice(fails, quoted("under "))}',
                        f'({base}<0?"under ":"")',
                    )
                    on_table = words(f" on the {chart.name}") if index else '""'
                    modified = choice(
                        f"!{text(die.words)}.isEmpty()", f'"; die "+{text(die.words)}.substring(2)'
                    )
                    by_strength = combat.odds_on(chart.id) == "strength"
                    against = "" if by_strength else f'+" against "+{text(defense.words)}'
                    script.set(
                        self.line,
                        f'"|<b>Attack on "+{self.survey.hex_names()}+"</b>: "'
                        f"+{text(attack.words)}{against}"
                        f'+" is "+{steps}+"<b>"+{tables.heading(chart, final)}+"</b>"+{on_table}+{modified}+"."',
                    )
                    self._verdict(chart.columns, final, is_weak, guns)

    def _verdict(self, headings: tuple[str, ...], column: Code, is_weak: Code, guns: str) -> None:
        """Odds that are not allowed, or that need no roll. The defender's guns forbid no attack."""
        combat, overrun, is_overrun = self.combat, self.combat.overrun, overrun_phases(self.game).surely
        code, unaided = '""', f"{guns}==0"
        if combat.below_result:
            code = choice(
                is_weak, quoted(f"That gives {tables.result_words(combat, combat.below_result)}."), code
            )
        if overrun and overrun.result:
            code = choice(
                is_overrun, quoted(f"That gives {tables.result_words(combat, overrun.result)}."), code
            )
        if combat.below_table == "forbidden":
            code = choice(all_of(is_weak, unaided), '"That is below the table, and not allowed."', code)
        if overrun and overrun.least in headings:
            is_short = any_of(is_weak, f"{column}<{headings.index(overrun.least)}")
            code = choice(
                all_of(is_overrun, is_short, unaided), words(f"An overrun needs {overrun.least}."), code
            )
        self.script.set(self.verdict, code)
        self.script.append(self.line, f'" "+{text(self.verdict)}')

    # Asking for it.

    def _ask_the_column(self) -> None:
        script, combat = self.script, self.combat
        script.set(self.table, "0")
        if combat.tables:
            titles = [chart.name for chart in self.charts]
            script.set(self.table, tables.index_of(titles, script.ask("Which table?", map(words, titles))))
        for index, chart in enumerate(self.charts if combat.tables else self.charts[:1]):
            with script.when(f"{self.table}=={index}"):
                question = "Which is the final column, after every shift? Cancel to roll with no result."
                column = tables.index_of(list(chart.columns), script.ask(question, map(words, chart.columns)))
                script.set(self.die, "0")
                if spread := self._modifiers():
                    with script.when(f"{column}>=0"):
                        answer = script.ask(
                            "What is added to the die?", (words(f"{each:+}") for each in spread)
                        )
                        script.set(self.die, answer + '.replace("+","")')
                with script.when(all_of(f"{column}>=0", f"!{text(self.die)}.isEmpty()")):
                    script.set(self.column, column)
                    modified = choice(f"{self.die}!=0", f'", die "+({self.die}>0?"+":"")+{self.die}')
                    script.say(
                        f'"|The player gives the column as <b>"'
                        f'+{tables.heading(chart, self.column)}+"</b>"+{modified}+"."'
                    )

    def _modifiers(self) -> list[int]:
        """What might be added to the die, with 0 first; nothing if the game has no die modifiers."""
        game, combat = self.game, self.combat
        rolls = game.die.rolls[0] * combat.dice, game.die.rolls[-1] * combat.dice
        rows = [int(first_number(row)) for chart in self.charts for row in chart.rows]
        has_any = (
            any(each.modifier for each in game.world.terrain.values())
            or any("die" in each.of for each in game.rules.modifiers.values())
            or (combat.leaders and combat.leaders.gives == "die")
            or min(rows) < rolls[0]
            or max(rows) > rolls[1]
        )
        return sorted(range(min(rows) - rolls[1], max(rows) - rolls[0] + 1), key=abs) if has_any else []

    # The result.

    def _result(self) -> None:
        script, combat = self.script, self.combat
        rolled = choice(
            f"{text(self.dice)}.isEmpty()", text(names.COMBAT_DICE + names.RESULT), text(self.dice)
        )
        faces = (f'Integer.parseInt({rolled}.split("[ ,+]+")[{index}])' for index in range(combat.dice))
        with script.when(all_of(f"!{text(self.column)}.isEmpty()", f"{text(self.verdict)}.isEmpty()")):
            roll = script.variable("Roll", "+".join((*faces, self.die)))
            opening = f'"|A "+({self.die}==0?"":"modified ")+"roll of "+{roll}+" gives "'
            for index, chart in enumerate(self.charts):
                if index and chart.id not in combat.tables:
                    continue
                said = tables.cell(combat, chart, self.column, roll)
                # Only a ruleset knows whether one of these was called for.
                others = [] if index else [each for each in self.charts[1:] if each.id not in combat.tables]
                for other in (each for each in others if each.columns == chart.columns):
                    said += f"+{words(f', on the {chart.name}; or ')}+{tables.cell(combat, other, self.column, roll)}"
                    chart = other
                said += f"+{words(f', on the {chart.name}')}" if others else ""
                with script.when(f"{self.table}=={index}"):
                    script.say(f'{opening}+{said}+"."')
