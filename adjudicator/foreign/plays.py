"""From a game's history on someone else's module to the plays that the referee follows."""

from collections.abc import Iterable, Iterator

from adjudicator.foreign.clock import Clock
from adjudicator.foreign.declarations import Declarations, UnreadError
from adjudicator.foreign.free_setup import FreeSetup
from adjudicator.foreign.pieces import Counters
from adjudicator.foreign.places import Places
from adjudicator.foreign.table import Table
from adjudicator.history.chapters import Chapter
from adjudicator.history.sequence import History
from adjudicator.history.wording import check_module, listed, name_of
from adjudicator.rulings import Ruling, Verdict
from adjudicator.table import events as ev
from adjudicator.table.play import Play, Step
from vassal_io.commands import Private
from vassal_io.module import Module
from vassal_io.palette import Palette
from vassal_io.pieces import Piece as ModulePiece
from vassal_io.replay import Effect
from wargame.binding import Binding
from wargame.errors import InputError
from wargame.game import Game
from wargame.sequence import SETTING_UP, Moment


def read_plays(game: Game, module: Module, history: History) -> tuple[list[Play], list[Ruling], set[str]]:
    """A play for each log, rulings on whatever the binding could not read, and the pieces that were invisible."""
    binding = game.binding
    if binding is None:
        raise InputError(
            f"{game.file('game.toml')}: has no [binding] to say how {module.path.name} shows this game. "
            "`hexwright import` writes one."
        )
    first = history.chapters[0]
    check_module(module, first.end, str(first.path))
    _check_binding(game, binding, module)
    unbound = _unbound(game, binding, module, history)
    scenario = binding.scenario or max(
        game.scenarios, key=lambda id_: _Reader(game, binding, module, id_, unbound).open(first).likeness()
    )
    reader = _Reader(game, binding, module, scenario, unbound)
    plays = [reader.play(chapter) for chapter in history.chapters]
    left_out = (counter for counter in game.counters.values() if counter.id in unbound)
    if units := [counter.name for counter in left_out if counter.kind == "unit" and counter.front.nation]:
        message = (
            f"No piece of the module is bound to {listed(units, most=8)}, so they are taken to be out of the game. "
            "Name them under [binding.pieces]."
        )
        reader.rulings.insert(0, Ruling(first.name, 0, Verdict.UNCHECKED, "binding.unbound", "", message))
    if all(counter.kind != "unit" for counter in game.counters.values()):
        message = (
            "No counter has the kind unit, so no move or attack is checked. Say which are, in counters.csv."
        )
        reader.rulings.insert(0, Ruling(first.name, 0, Verdict.UNCHECKED, "binding.unbound", "", message))
    return plays, reader.rulings, reader.table.invisible


def _unbound(game: Game, binding: Binding, module: Module, history: History) -> set[str]:
    """The counters that are neither in the logs nor in the module's palette."""
    counters, unbound = Counters(game, binding), set(game.counters)

    def strike(pieces: Iterable[ModulePiece]) -> None:
        unbound.difference_update(counter.id for counter in map(counters.of, pieces) if counter)

    strike(history.chapters[0].opening.pieces.values())
    for chapter in history.chapters:
        strike(change.piece for effect in chapter.effects for change in effect.pieces if not change.before)
        strike(() if chapter.continues else chapter.end.pieces.values())
    if len(unbound) == len(game.counters):
        raise InputError(
            f"{history.chapters[0].path}: none of its pieces is a counter of {game.title}. "
            f"Give units a nation, and name them under [binding.pieces] in {game.file('game.toml')}."
        )
    strike(Palette(module).pieces if unbound else ())
    return unbound


def _check_binding(game: Game, binding: Binding, module: Module) -> None:
    maps = [map_.name for map_ in module.maps]
    for id_, bound in binding.boards.items():
        if bound.map not in maps:
            made_for = f" The binding is for {binding.module}." * (binding.module not in ("", module.name))
            raise InputError(
                f"{game.file('game.toml')}: binding.boards.{id_} names the map {bound.map}, "
                f"but {module.path.name} has only {listed(maps) or 'no map'}.{made_for}"
            )


class _Reader:
    def __init__(
        self, game: Game, binding: Binding, module: Module, scenario: str, unbound: set[str]
    ) -> None:
        self.game, self.binding, self.module, self.scenario = game, binding, module, game.scenarios[scenario]
        self.table = Table(game, binding, scenario, unbound)
        self.clock = Clock(game, binding, module)
        self.declarations = Declarations(self.table, binding, module)
        self.rulings: list[Ruling] = []
        first_phase = self.scenario.first_phase or next(iter(game.sequence.phases))
        self.start = self.table.position.moment = Moment(self.scenario.first_turn, first_phase)
        self._setup = FreeSetup(game, self.scenario, self.start)
        self._setting_up = False

    def open(self, chapter: Chapter) -> "_Reader":
        attacks, opening = self.table.position.attacks, chapter.opening
        secret = {id_ for id_, piece in (opening.pieces | chapter.end.pieces).items() if piece.face_down}
        self.table.open(opening, Places(self.game, self.binding, self.module.atlas(opening)), secret)
        self.declarations.begin_log()
        position = self.table.position
        if chapter.continues:
            position.attacks = attacks
        else:
            self.declarations.begin_phase()
            position.moment = self._shown(opening.turns.items(), opening.pieces.values())
        return self

    def likeness(self) -> tuple[int, int]:
        """Pieces in play that the scenario has, twice if they are where it puts them; then less those it misses.

        Late in a game nothing stands where it began, and only the cast of pieces tells.
        """
        lines = {line.piece: line for line in self.scenario.placements}
        cast = lines.keys() & self.table.in_play
        pieces = self.table.position.pieces
        unmoved = sum(pieces[name].place == self.game.starting_place(lines[name]) for name in cast)
        return len(cast) + unmoved, len(cast) - len(lines)

    def _is_as_set_up(self) -> bool:
        start = {line.piece: self.game.starting_place(line) for line in self.scenario.placements}
        return all(
            piece.place == start.get(piece.id)
            for piece in self.table.position
            if piece.is_unit and (piece.on_map or (piece.id in start and start[piece.id].kind == "hex"))
        )

    def play(self, chapter: Chapter) -> Play:
        opening = self.open(chapter).table.position.copy()
        whole = not chapter.follows and opening.moment == self.start and self._is_as_set_up()
        if opening.moment != self.start:
            self._setting_up = False
        elif not (chapter.follows or self._setting_up):
            self._setting_up = self._setup.is_under_way(opening)
        steps = []
        for effect in chapter.judged:
            events = []
            for event in self._events(chapter, effect):
                self.table.position.apply(event)
                events.append(event)
            if events:
                steps.append(Step(effect.number, tuple(events)))
        if self._setting_up:
            opening.moment = SETTING_UP
            steps, ended = self._setup.ended(opening, steps)
            self._setting_up = not ended
        self._report_strangers(chapter)
        self._report_other_boards(chapter)
        return Play(chapter.name, self.scenario.id, opening, tuple(steps), foreign=True, whole=whole)

    def _events(self, chapter: Chapter, effect: Effect) -> Iterator[ev.Event]:
        for event in self.table.events(effect):
            yield event
            yield from self.declarations.by_marker(event)
        moved = (change.piece for change in effect.pieces if change.after and change.after.map is not None)
        yield from self._phased(self._shown(effect.turns, moved))
        for chat in effect.chat:
            line = chat.words
            if chat.typed:
                yield ev.Said(line)
            yield from self._phased(self.clock.by_line(self.table.position.moment, line))
            try:
                yield from self.declarations.by_line(line)
            except UnreadError as error:
                message = f'I cannot read "{line}"' + ("." if isinstance(line, Private) else f": {error}.")
                self._unchecked(chapter, effect.number, "binding.unread", message)
        for roll in chapter.rolls.get(effect.number, ()):
            yield from self.declarations.by_roll(roll)

    def _shown(self, turns: Iterable[tuple[str, str]], pieces: Iterable[ModulePiece]) -> Moment:
        moment = self.table.position.moment
        for tracker, state in turns:
            moment = self.clock.by_tracker(moment, tracker, state)
        markers = (self.binding.turn_marker, self.binding.phase_marker)
        counters = ((piece, self.table.counter_of(piece)) for piece in pieces if any(markers))
        found = {counter.id: piece for piece, counter in counters if counter and counter.id in markers}
        for id_ in (id_ for id_ in markers if id_ in found):
            moment = self.clock.by_marker(moment, id_, self.table.places.names(found[id_]))
        return moment

    def _phased(self, moment: Moment) -> Iterator[ev.Event]:
        if moment != self.table.position.moment:
            self.declarations.begin_phase()
            yield ev.Phased(moment)

    def _report_strangers(self, chapter: Chapter) -> None:
        """A piece on the map that is no counter of the game must not pass in silence."""
        table, side = self.table, next(iter(self.game.sides))
        seen = [*chapter.opening.pieces.values(), *(c.piece for e in chapter.judged for c in e.pieces)]
        strangers = {
            name_of(piece)
            for piece in seen
            if not table.counter_of(piece)
            and not table.counters.ignores(piece)
            and (place := table.places.of(piece, side))
            and place.kind in ("hex", "area")
        }
        if strangers:
            message = (
                "These pieces are no counter of the game, or have no nation, so they are passed over: "
                f"{listed(sorted(strangers))}. Name them under [binding.pieces], or in binding.ignore."
            )
            self._unchecked(chapter, 0, "binding.unknown-piece", message)

    def _report_other_boards(self, chapter: Chapter) -> None:
        """Nor must a move from hex to hex on a board that the game lacks, such as an extension's."""
        reported: set[str] = set()
        for effect in chapter.judged:
            for change in (change for change in effect.pieces if change.moved):
                ends = {
                    self.table.places.unbound_board(piece) for piece in (change.before, change.after) if piece
                }
                if len(ends) == 1 and (board := ends.pop()) and board not in reported:
                    reported.add(board)
                    message = (
                        f"Pieces move on the hexes of {board}, which is no board of the game, so they are passed "
                        "over. Import the module again, or add it under [binding.boards]."
                    )
                    self._unchecked(chapter, effect.number, "binding.unbound", message)

    def _unchecked(self, chapter: Chapter, step: int, code: str, message: str) -> None:
        moment = self.table.position.moment if step else Moment(0, "")
        self.rulings.append(Ruling(chapter.name, step, Verdict.UNCHECKED, code, "", message, *moment))
