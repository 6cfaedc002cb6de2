"""Who takes what part in an attack, and what lies between them."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from builder.conventions import names
from builder.conventions.windows import stable_name
from builder.module.odds.roster import Entry, Roster, place_of_piece
from builder.module.script import (
    FALSE,
    TRUE,
    Code,
    Script,
    all_of,
    among,
    any_of,
    choice,
    negated,
    text,
    words,
)
from vassal_io.write.keys import named
from vassal_io.write.text import expression, quoted
from wargame import select
from wargame.conditions import words_in_use
from wargame.game import Game
from wargame.heights import rises

TARGET = f"{text(names.TARGET)}.substring(1)"
_BYSTANDERS, _MEASURE = named("call bystanders"), named("measure")


def count(game: Game, test: Code) -> Code:
    """Of all the pieces on the table. A button that sets a property finds none unless it names each window."""
    windows = (*game.world.boards, *(place.id for place in game.world.places.values() if not place.board))
    counts = (f"Count({quoted(expression(test))},{quoted(stable_name(window))})" for window in windows)
    return "0" if test == FALSE else f"({'+'.join(counts)})"


def is_one_of(game: Game, selector: str) -> Code:
    """For a filter: whether the face that is up is one that a selector picks."""
    front, back = (
        among(
            text(names.COUNTER),
            (id_ for id_, c in game.counters.items() if select.picks_counter(game, selector, c, side)),
        )
        for side in (False, True)
    )
    return front if front == back else choice(is_flipped(), back, front)


def is_flipped() -> Code:
    return f'{text(f"{names.BACK}_Active")}.equals("true")'


class Survey:
    def __init__(self, game: Game, script: Script, roster: Roster) -> None:
        assert game.rules.combat
        self.game, self.combat, self.script, self.roster = game, game.rules.combat, script, roster
        self.asking, self.open, self.side, self.facts, self._hexes, self._attacked, self._near = map(
            script.variable, ("Asking", "Open", "Side", "Facts", "Hexes", "Attacked", "Near")
        )
        """`asking` is set at the roll. `open` lists what the player has yet to confirm."""
        self.first_attacker = script.variable("First")
        self.first_hex = Entry(roster, script.variable("Hex"))
        self.hex_count = f'({text(self._hexes)}.isEmpty()?0:{text(self._hexes)}.split("/").length)'
        self.wanted: list[str] = [self.combat.leaders.counters] if self.combat.leaders else []
        """Selectors of pieces that matter from a distance."""
        self.hexsides: set[str] = set()
        self.slopes: set[str] = set()
        self.uses = words_in_use(game)
        self._in_attack = any_of(
            f"{text(names.ATTACK)}.equals({text(names.TARGET)})", f"{place_of_piece(game)}.equals({TARGET})"
        )
        untried = (id_ for id_, counter in game.counters.items() if counter.back_is == "untried")
        self._is_untried = all_of(among(text(names.COUNTER), untried), is_flipped())
        self.untried = count(self.game, all_of(self._is_untried, self._in_attack))
        self.expected = count(self.game, all_of(among(text("Kind"), ("unit", "support")), self._in_attack))

    # Asking the player.

    def confirmed(self, what: Code, question: str, about: Code = "", usual: bool = False) -> Code:
        """Before the roll nothing is asked, and the `usual` answer is taken."""
        script = self.script
        found = script.variable("Confirmed", '""')
        with script.when(self.is_rolling):
            whose = f'+": "+{about}' if about else ""
            answers = (f'"Yes"{whose}', f'"No"{whose}')
            script.set(found, script.ask(question, answers if usual else answers[::-1]))
        with script.when(all_of(f"{text(found)}.isEmpty()", f"!{text(self.open)}.contains({what})")):
            script.append(self.open, f'", "+{what}')
        return f'!{text(found)}.startsWith("No")' if usual else f'{text(found)}.startsWith("Yes")'

    @property
    def is_rolling(self) -> Code:
        return f"!{text(self.asking)}.isEmpty()"

    # Facts about the pieces.

    def fact(self, name: str, *entries: Entry) -> Code:
        return f"{text(self.facts)}.contains({self._token(name, *entries)})"

    def note(self, name: str, *entries: Entry, test: Code = TRUE) -> None:
        self.script.append(self.facts, choice(test, self._token(name, *entries)))

    def _token(self, name: str, *entries: Entry) -> Code:
        indexes = "".join(f'+" "+{entry.index}' for entry in entries)
        return f'"<{name}"{indexes}+">"'

    def is_friend(self, piece: Entry) -> Code:
        return piece.has("side", text(self.side))

    def is_leader(self, piece: Entry) -> Code:
        return piece.is_picked(self.combat.leaders.counters) if self.combat.leaders else FALSE

    def is_named(self, piece: Entry) -> Code:
        return piece.has("attack", text(names.TARGET))

    def is_in_attacked_hex(self, piece: Entry) -> Code:
        return f'{text(self._attacked)}.contains("|"+{piece["place"]}+"|")'

    def attacks(self, piece: Entry) -> Code:
        return self.fact("attacks", piece)

    def defends(self, piece: Entry) -> Code:
        return self.fact("defends", piece)

    def fires_in_defence(self, piece: Entry) -> Code:
        return (
            self.fact("fires", piece)
            if self.combat.bombardment and self.combat.bombardment.defends
            else FALSE
        )

    def bombards(self, piece: Entry) -> Code:
        if not self.combat.bombardment:
            return FALSE
        is_close = f'{text(self.facts)}.contains("<next "+{piece.index}+" ")'
        return any_of(
            all_of(piece.has("gun"), self.attacks(piece), negated(is_close)), self.fires_in_defence(piece)
        )

    def is_next_to(self, piece: Entry, hex_: Entry) -> Code:
        return self.fact("next", piece, hex_)

    def crosses(self, piece: Entry, hex_: Entry, terrain: str) -> Code:
        """As the map is printed."""
        self.hexsides.add(terrain)
        return self.fact(f":{terrain}", piece, hex_)

    def climbs(self, piece: Entry, hex_: Entry, terrain: str) -> Code:
        self.slopes.add(terrain)
        return self.fact("up", piece, hex_)

    @contextmanager
    def each_hex(self) -> Iterator[Entry]:
        """A defender stands for each."""
        with self.script.each(self.hex_count) as index:
            yield Entry(self.roster, self.script.variable("Hex", f'{text(self._hexes)}.split("/")[{index}]'))

    # Taking it.

    def call_the_roll(self) -> None:
        self.roster.summon(self._in_attack)

    def find_the_parts(self, is_overrun: Code) -> None:
        self._find_attackers()
        self._find_hexes()
        self.script.set(self.first_hex.index, f'{text(self._hexes)}.split("/",-1)[0]')
        self.script.fire(_BYSTANDERS)
        with self.roster.each() as piece:
            held = all_of(piece.is_unit, negated(self.is_friend(piece)), self.is_in_attacked_hex(piece))
            self.note("defends", piece, test=held)
        self._leave_out_the_beaten(is_overrun)
        self.script.fire(_MEASURE)

    def _find_attackers(self) -> None:
        script, areas = self.script, [p.id for p in self.game.world.places.values() if p.kind == "area"]
        holders = script.variable("Holders", '""')
        with self.roster.each() as piece:
            holds = all_of(piece.is_unit, piece.has("place", TARGET), negated(among(TARGET, areas)))
            script.append(holders, choice(holds, f'"<"+{piece["side"]}+">"'))
        with self.roster.each() as piece:
            is_foe = f'!{text(holders)}.contains("<"+{piece["side"]}+">")'
            with script.when(
                all_of(piece.is_unit, self.is_named(piece), is_foe, negated(self.is_leader(piece)))
            ):
                with script.when(f"{text(self.side)}.isEmpty()"):
                    script.set(self.side, piece["side"])
                    script.set(self.first_attacker, piece.index)
                self.note("attacks", piece, test=self.is_friend(piece))
                script.append(self._near, f'"|"+{piece["place"]}+"|"')

    def _find_hexes(self) -> None:
        script, guns = self.script, self.combat.bombardment
        with self.roster.each() as piece:
            is_enemy = all_of(piece.is_unit, negated(self.is_friend(piece)))
            if guns and guns.defends:
                with script.when(all_of(is_enemy, piece.has("gun"), negated(piece.has("place", TARGET)))):
                    with self.roster.each() as other:
                        self.note(
                            "engaged", piece, test=all_of(self.attacks(other), f"{piece.distance(other)}==1")
                        )
                    self.note("fires", piece, test=negated(self.fact("engaged", piece)))
            is_new = all_of(
                is_enemy, negated(self.fires_in_defence(piece)), negated(self.is_in_attacked_hex(piece))
            )
            with script.when(is_new):
                script.append(self._attacked, f'"|"+{piece["place"]}+"|"')
                first, last = (
                    f'{piece.index}+"/"+{text(self._hexes)}',
                    f'{text(self._hexes)}+{piece.index}+"/"',
                )
                script.set(self._hexes, choice(piece.has("place", TARGET), first, last))

    def _leave_out_the_beaten(self, is_overrun: Code) -> None:
        """A unit that has retreated into the hex adds nothing. Its moved mark is the sign that it may have."""
        script = self.script
        with self.roster.each() as piece:
            token, moved = self._token("defends", piece), piece.has("moved", '"true"')
            has_company = f'{text(self.facts)}.replace({token},"").contains("<defends ")'
            with script.when(all_of(self.defends(piece), moved, has_company, negated(is_overrun))):
                what = f'"whether "+{piece["name"]}+" has been attacked already"'
                question = "Has this defender been attacked already in this phase? If so, it adds nothing."
                with script.when(self.confirmed(what, question, piece["name"], usual=True)):
                    script.set(self.facts, f'{text(self.facts)}.replace({token},"")')

    def finish(self) -> None:
        """The steps that depend on what the rest of the code has asked about."""
        script, place = self.script, f'"|"+{place_of_piece(self.game)}+"|"'
        with script.on(_BYSTANDERS):
            places = (self._attacked, self._near) if "with" in self.uses else (self._attacked,)
            on_a_board = f"!{text('CurrentZone')}.isEmpty()"
            wanted = any_of(
                *(
                    f"{text(each)}.contains({place})"
                    for each in places
                    if self.combat.several_hexes != "no" or places[1:]
                ),
                *(all_of(is_one_of(self.game, each), on_a_board) for each in dict.fromkeys(self.wanted)),
            )
            if wanted != FALSE:
                self.roster.summon(all_of(wanted, negated(self._in_attack), negated(self._is_untried)))
        with (
            script.on(_MEASURE),
            self.each_hex() as hex_,
            self.roster.each() as piece,
            script.when(f"{piece.distance(hex_)}==1"),
        ):
            self.note("next", piece, hex_)
            for terrain in sorted(self.hexsides):
                self.note(f":{terrain}", piece, hex_, test=among(piece.step_to(hex_), self._steps({terrain})))
            if self.slopes:
                self.note(
                    "up", piece, hex_, test=among(piece.step_to(hex_), self._steps(self.slopes, up=True))
                )

    def _steps(self, terrain: set[str], up: bool = False) -> Iterator[str]:
        world = self.game.world
        goes_up = partial(rises, world, value=self.game.rules.movement.height)
        for ends, hexside in world.hexsides.items():
            for start, end in (ends, ends[::-1]) if not terrain.isdisjoint(hexside.terrain) else ():
                if not up or goes_up(world.places[start], world.places[end]):
                    yield f"{start}>{end}"

    def hex_names(self) -> Code:
        """`0605 and 0705`."""
        code = f'{text(self._attacked)}.replace("&","&amp;").replace("<","&lt;")'
        for id_, place in self.game.world.places.items():
            if place.kind == "area":
                code += f'.replace({quoted(f"|{id_}|")},"|"+{words(self.game.world.title(place))}+"|")'
        return f'{code}.replaceAll("[|][|](?=.*[|][|])",", ").replace("||"," and ").replace("|","")'
