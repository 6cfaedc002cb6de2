"""A game's conditions as the toolbar's code. What the table does not show is left for the player to say."""

from typing import NamedTuple

from builder.module.odds.roster import FAR, LEVEL, Entry
from builder.module.odds.state_of_play import UNKNOWN, StateOfPlay, Truth, is_printed, known, overrun_phases
from builder.module.odds.survey import Survey
from builder.module.script import FALSE, TRUE, Code, all_of, among, any_of, choice, negated, text, words
from wargame import conditions, select
from wargame.condition_words import condition_words
from wargame.conditions import MARKED, MOVED_BY, STATES, Test
from wargame.counters import Counter
from wargame.game import Game

FEW = 40
"""The most counters that are called from afar, to measure a distance to."""
_SHOWN = [
    "friendly",
    "enemy",
    "same-formation",
    "reduced",
    "unsupplied",
    "bombarding",
    "overrunning",
    "disrupted",
]
_OF_PIECES = ["unit", "with", "distance", "attackers", "defenders", "all-attackers", "all-defenders"]


class Scene(NamedTuple):
    hex: Entry
    """A defender in the hex that is attacked."""
    unit: Entry | None = None


class Conditions:
    def __init__(self, survey: Survey) -> None:
        self.survey, self.game, self.script, self.roster = survey, survey.game, survey.script, survey.roster
        self._play = StateOfPlay(
            self.game, self.script, lambda when: self.truth(when, Scene(survey.first_hex))
        )
        self._changes: dict[str, Code] = {}
        rules, disruption = self.game.rules, survey.combat.disruption
        self._lapsing = {
            each.marker: f"Does {self.game.counters[each.marker].name} still count for this unit? "
            "It does only if the unit earned it, and has not left its hex since."
            for each in rules.markers.values()
            if each.until_it_moves
        }
        """Markers that may lie on the table and count for nothing, each with the question that settles it."""
        if disruption:
            self._lapsing[disruption.marker] = "Is this unit still disrupted? It is not if it has rallied."

    def holds(self, name: str, condition: str, scene: Scene) -> Code:
        """Takes the steps that settle it, asking the player if it must."""
        surely, possibly = self.truth(condition, scene)
        if surely == possibly:
            return surely
        found = self.script.variable("Holds", surely)
        with self.script.when(all_of(f"!{found}", possibly)):
            question = f"Does {name} apply? Its condition: {condition_words(self.game, condition)}."
            self.script.set(
                found, self.survey.confirmed(words(name), question, scene.unit["name"] if scene.unit else "")
            )
        return found

    def truth(self, condition: str, scene: Scene) -> Truth:
        groups = [[self._passes(test, scene) for test in group] for group in conditions.parse(condition)]
        return Truth(
            *(any_of(*(all_of(*(truth[end] for truth in group)) for group in groups)) for end in (0, 1))
        )

    def _passes(self, test: Test, scene: Scene) -> Truth:
        positive = test._replace(wanted=True)
        found = self._play.passes(positive)
        if test.word == "side":
            found = known(among(scene.unit["side"] if scene.unit else text(self.survey.side), test.ids))
        found = found or self._compared(test, scene)
        return found if test.wanted else Truth(negated(found.possibly), negated(found.surely))

    def _compared(self, test: Test, scene: Scene) -> Truth:
        """Where the table does not show what a selector picks, the number lies between two ends."""
        ends = [
            self.amount(test, scene, lean) for lean in ((False, True) if self._is_hidden(test) else (None,))
        ]
        if None in ends:
            return UNKNOWN
        number = test.number.numerator * (LEVEL if test.word == "climb" else 1)

        def each_is(sign: str) -> list[Code]:
            return [f"{end}*{test.number.denominator}{sign}{number}" for end in ends]

        if test.sign == "=" and ends[1:]:
            return Truth(all_of(*each_is("==")), all_of(any_of(*each_is("<=")), any_of(*each_is(">="))))
        passing = each_is({"": ">", "=": "=="}.get(test.sign, test.sign))
        return Truth(all_of(*passing), any_of(*passing))

    def _is_hidden(self, test: Test) -> bool:
        takes_pieces = conditions.WORDS[test.word].takes == "pieces"
        return takes_pieces and any(map(_is_unseen, select.words(conditions.parted(test.argument, "in")[0])))

    # The pieces in the attack.

    def amount(self, test: Test, scene: Scene, lean: bool | None = None) -> Code | None:
        """The number that a test counts, or 1 or 0. None if the table does not show it.

        With `lean`, a piece that may or may not be picked is taken to be, or not to be.
        """
        unit, survey, selector = scene.unit, self.survey, test.argument
        if test.word in ("in", "into", "across", "up", "down", "climb"):
            return self._on_the_ground(test, scene)
        if test.word in ("count", "losses"):
            return self._play.count(selector) if test.word == "count" else self._play.losses(selector)
        if test.word not in _OF_PIECES or (lean is None and self._is_hidden(test)):
            return None
        # Markers do not answer the roll call.
        if test.word in ("with", "distance") and any(
            each.kind not in ("unit", "support") for each in self._could_pick(selector)
        ):
            return None
        if test.word == "unit":
            return choice(self._picks(selector, unit, scene, lean, TRUE), "1", "0") if unit else "0"
        if test.word == "distance" and not self._call_from_afar(selector):
            return None
        found = self.script.variable(
            "Count", {"distance": str(FAR)}.get(test.word, "1" if "all" in test.word else "0")
        )
        with self.roster.each() as piece:
            part = survey.attacks(piece) if "attackers" in test.word else survey.defends(piece)
            if unit and test.word in ("distance", "with"):
                is_near = piece.has("place", unit["place"]) if test.word == "with" else TRUE
                part = all_of(f"{piece.index}!={unit.index}", is_near)
            picked = self._picks(selector, piece, scene, lean, part)
            if test.word == "distance" and unit:
                nearer = f"Math.min(1L*{found},1L*{unit.distance(piece)})"
                self.script.set(found, choice(all_of(part, picked), nearer, found))
            elif test.word.startswith("all"):
                self.script.set(found, choice(all_of(part, negated(picked)), "0", found))
            else:
                self.script.set(found, f"{found}+{choice(all_of(part, picked), '1', '0')}")
        return found

    def _printed_part(self, selector: str) -> str:
        """It picks every counter that the selector could."""
        groups = select.alternatives(conditions.parted(selector, "in")[0])
        kept = (["!" * (not wanted) + word for wanted, word in group if is_printed(word)] for group in groups)
        return ", ".join(" ".join(group) or "unit, support, marker" for group in kept)

    def _could_pick(self, selector: str) -> list[Counter]:
        printed = self._printed_part(selector)
        groups = select.alternatives(conditions.parted(selector, "in")[0])
        needs_formation = all((True, "same-formation") in group for group in groups)
        return [
            c
            for c in self.game.counters.values()
            if (c.formation or not needs_formation)
            and any(select.picks_counter(self.game, printed, c, back) for back in (False, True))
        ]

    def _call_from_afar(self, selector: str) -> bool:
        is_measurable = len(self._could_pick(selector)) <= FEW and is_one_grid(self.game)
        self.survey.wanted += [self._printed_part(selector)] if is_measurable else []
        return is_measurable

    def _picks(self, selector: str, piece: Entry, scene: Scene, lean: bool | None, matters: Code) -> Code:
        """The player is asked about a piece's markers only if it `matters`."""
        pieces, places = conditions.parted(selector, "in")
        for marker in dict.fromkeys(map(self._marker_of, select.words(pieces))):
            if marker in self._lapsing:
                self._confirm(marker, piece, matters)

        def holds(wanted: bool, word: str) -> Code:
            if _is_unseen(word):
                return TRUE if lean else FALSE
            code = self._is(word, piece, scene)
            return code if wanted else negated(code)

        picked = any_of(*(all_of(*(holds(*each) for each in group)) for group in select.alternatives(pieces)))
        return all_of(picked, piece.is_in(places) if places else TRUE)

    def _marker_of(self, word: str) -> str:
        disruption = self.survey.combat.disruption
        if word == "disrupted" and disruption:
            return disruption.marker
        return word.removeprefix(MARKED) if word.startswith(MARKED) else ""

    def _confirm(self, marker: str, piece: Entry, matters: Code) -> None:
        """Once for each piece in an attack."""
        survey, name = self.survey, words(f"{self.game.counters[marker].name} on ")
        is_new = negated(survey.fact(f"asked:{marker}", piece))
        with self.script.when(all_of(matters, is_new, piece.is_unit, piece.is_marked(marker))):
            survey.note(f"asked:{marker}", piece)
            counts = survey.confirmed(
                f"{name}+{piece['name']}", self._lapsing[marker], piece["name"], usual=True
            )
            survey.note(f"wears:{marker}", piece, test=counts)

    def _is(self, word: str, piece: Entry, scene: Scene) -> Code:
        survey = self.survey
        if marker := self._marker_of(word):
            return (
                survey.fact(f"wears:{marker}", piece) if marker in self._lapsing else piece.is_marked(marker)
            )
        side = scene.unit["side"] if scene.unit else text(survey.side)
        first = scene.unit or Entry(self.roster, survey.first_attacker)
        states = {
            "friendly": piece.has("side", side),
            "enemy": all_of(piece.has("side"), negated(piece.has("side", side))),
            "same-formation": all_of(piece.has("formation"), piece.has("formation", first["formation"])),
            "reduced": piece.has("reduced"),
            "unsupplied": survey.fact("unsupplied", piece),
            "bombarding": survey.bombards(piece),
            "overrunning": all_of(overrun_phases(self.game).surely, survey.is_friend(piece)),
        }
        return any_of(piece.is_called(word), states.get(word, FALSE))

    # The ground.

    def settle_terrain_changes(self, scene: Scene) -> None:
        for id_, change in self.game.rules.terrain_changes.items():
            self._changes[id_] = self.script.variable("Changed", self.holds(change.name, change.when, scene))

    def has_terrain(self, id_: str, hex_: Entry, start: Entry | None = None) -> Code:
        """In a hex, or with `start` on the hexside between, once the weather and the like have changed it."""

        def after(terrain: str, changes: list[str]) -> Code:
            if not changes:
                return self.survey.crosses(start, hex_, terrain) if start else hex_.stands_on(terrain)
            *earlier, last = changes
            change = self.game.rules.terrain_changes[last]
            inside = (each.is_in(change.where) for each in (hex_, start) if each and change.where)
            applies = all_of(self._changes[last], *inside)
            stays = all_of(after(terrain, earlier), negated(applies) if terrain in change.becomes else TRUE)
            sources = (after(old, earlier) for old, new in change.becomes.items() if new == terrain)
            return any_of(stays, all_of(applies, any_of(*sources)))

        return after(id_, list(self._changes))

    def _step(self, test: Test, start: Entry, hex_: Entry) -> Code:
        if test.word == "climb":
            return start.climb_to(hex_)
        if test.word in ("in", "into"):
            return choice((start if test.word == "in" else hex_).is_in(test.argument), "1", "0")
        crossed = any_of(*(self.has_terrain(id_, hex_, start) for id_ in test.ids))
        uphill = any_of(*(self.survey.climbs(start, hex_, id_) for id_ in test.ids if test.word != "across"))
        return choice(
            all_of(crossed, {"across": TRUE, "up": uphill, "down": negated(uphill)}[test.word]), "1", "0"
        )

    def _on_the_ground(self, test: Test, scene: Scene) -> Code:
        if test.word == "into" or (scene.unit and test.word == "in"):
            return self._step(test, scene.unit or scene.hex, scene.hex)
        whole = self.of_all_attackers(test, scene.hex)
        if scene.unit is None:
            return whole
        return choice(
            scene.unit.has("place", scene.hex["place"]), whole, self._step(test, scene.unit, scene.hex)
        )

    def of_all_attackers(self, test: Test, hex_: Entry) -> Code:
        """What all of them do, or any, as `hexside_when` says."""
        script, survey = self.script, self.survey
        least, most = script.variable("Least", "9999"), script.variable("Most", "-9999")
        with self.roster.each() as piece:
            counts = survey.is_next_to(piece, hex_) if test.word == "across" else TRUE
            with script.when(all_of(survey.attacks(piece), counts)):
                script.set(least, f"Math.min({least},{self._step(test, piece, hex_)})")
                script.set(most, f"Math.max({most},{self._step(test, piece, hex_)})")
        rising, falling = (most, least) if survey.combat.hexside_when == "any" else (least, most)
        return f"({least}>{most}?0:{most}>0?{rising}:{falling})"


def is_one_grid(game: Game) -> bool:
    """Whether every distance is one between two hexes of a board."""
    fought_in = [place for place in game.world.places.values() if place.kind in ("hex", "area")]
    return all(place.hex for place in fought_in) and len({place.board for place in fought_in}) == 1


def _is_unseen(word: str) -> bool:
    """Whether it picks by something that the table does not show."""
    return word.startswith(MOVED_BY) or (word in STATES and word not in _SHOWN)
