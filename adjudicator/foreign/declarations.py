"""Attacks and actions, declared by marker or in chat, and the rolls that go with them."""

import re
from collections.abc import Iterator

from adjudicator.engine.pieces import Piece
from adjudicator.filenames import folded
from adjudicator.foreign.lines import fields_of
from adjudicator.foreign.table import Table
from adjudicator.history.rolls import Roll
from adjudicator.table import events as ev
from vassal_io.module import Module
from wargame.binding import Binding
from wargame.places import Place


class UnreadError(Exception):
    """A line follows a pattern of the binding, but names something that is not there."""


class Declarations:
    def __init__(self, table: Table, binding: Binding, module: Module) -> None:
        self._table, self._game, self._binding, self._module = table, table.game, binding, module
        self._marked: dict[str, Place] = {}
        """Where each attack marker has declared an attack."""
        self._fresh: dict[Place, None] = {}
        """The targets declared since the last combat roll."""
        self._fought: set[str] = set()
        self._action: tuple[str, str] | None = None
        """The action, and its piece, that the next roll is for."""

    def begin_phase(self) -> None:
        self._marked, self._fresh, self._fought, self._action = {}, {}, set(), None

    def begin_log(self) -> None:
        # Where no phase is shown, a new log is the only sign that units may attack again.
        self._fought.clear()

    def by_line(self, line: str) -> Iterator[ev.Event]:
        if (fields := fields_of(self._binding.attack_line, line)) and "target" in fields:
            if target := self._place(fields["target"]):
                named = fields.get("attackers")
                yield self._declare(target, self._named(target, named) if named else self._around(target))
            elif any(letter.isdigit() for letter in fields["target"]):
                raise UnreadError(f"there is no hex {fields['target']}")
        elif (fields := fields_of(self._binding.cancel_line, line)) and "target" in fields:
            yield from self._cancel(self._place(fields["target"]))
        for id_, pattern in self._binding.actions.items():
            if (fields := fields_of(pattern, line)) is not None:
                piece = self._piece(fields["piece"]).id if "piece" in fields else ""
                amount = fields.get("amount", "")
                if self._game.actions[id_].dice:
                    self._action = id_, piece
                else:
                    yield ev.Declared(id_, piece, int(amount) if amount.isdecimal() else None)

    def by_marker(self, event: ev.Event) -> Iterator[ev.Event]:
        """What an event, once applied, declares or calls off."""
        if not isinstance(event, ev.Moved | ev.Added | ev.Removed):
            return
        yield from self._cancel(self._marked.pop(event.piece, None))
        marker = self._table.position.pieces.get(event.piece)
        is_attack = marker is not None and marker.counter.id == self._binding.attack_marker
        if is_attack and marker and marker.place and (attackers := self._around(marker.place)):
            self._marked[marker.id] = marker.place
            yield self._declare(marker.place, attackers)

    def by_roll(self, roll: Roll) -> Iterator[ev.Event]:
        combat, attacks = self._game.rules.combat, self._table.position.attacks
        if self._action and (dice := self._dice(roll, self._game.actions[self._action[0]].dice)):
            yield ev.Rolled(dice, *self._action)
            self._action = None
            return
        # With several attacks waiting and nothing to tell them apart, the roll is left without a purpose.
        waiting = [target for target in self._fresh if target in attacks] or list(attacks)
        may_resolve = not self._binding.combat_dice or roll.button in self._binding.combat_dice
        if combat and may_resolve and len(waiting) == 1 and (dice := self._dice(roll, combat.dice)):
            target = waiting[0]
            if target in self._marked.values() and (now := self._around(target)) and now != attacks[target]:
                yield self._declare(target, now)
            attackers = self._table.position.attacks[target]
            self._fresh.clear()
            self._fought.update(attackers)
            yield ev.Rolled(dice, ev.COMBAT, attackers[0])
        elif roll.numbers:
            yield ev.Rolled(self._dice(roll, len(roll.faces)) or roll.numbers)

    def _declare(self, target: Place, attackers: tuple[str, ...]) -> ev.Attacked:
        if not attackers:
            raise UnreadError(f"no enemy unit is next to {target.id}")
        self._fresh[target] = None
        return ev.Attacked(target, attackers)

    def _cancel(self, target: Place | None) -> Iterator[ev.Event]:
        if target and target in self._table.position.attacks:
            yield ev.Cancelled(target)

    def _around(self, target: Place) -> tuple[str, ...]:
        """The enemy units next to a hex that have not yet fought; of those, only the marked if any are."""
        position = self._table.position
        defending = {position.side(unit) for unit in position.units_at(target)}
        near = [unit for place in self._game.world.neighbours(target) for unit in position.units_at(place)]
        free = [
            u for u in near if defending and position.side(u) not in defending and u.id not in self._fought
        ]
        marker = self._binding.attacker_marker
        marked = [unit for unit in free if marker and position.is_marked(unit, marker)]
        return tuple(unit.id for unit in marked or free)

    def _named(self, target: Place, text: str) -> tuple[str, ...]:
        attackers: list[Piece] = []
        for word in filter(None, map(str.strip, re.split(r"[,;+]|\sand\s|&amp;|&", text))):
            places = [self._place(part) for part in word.split()]
            if all(places):
                for place in filter(None, places):
                    if not (units := self._table.position.units_at(place)):
                        raise UnreadError(f"there is no unit in {place.id}")
                    attackers += units
            else:
                attackers.append(self._piece(word, near=target))
        return tuple(dict.fromkeys(unit.id for unit in attackers))

    def _place(self, name: str) -> Place | None:
        places = self._game.world.places
        # Of boards that share their numbers, players mean the one that they are playing on.
        stands = (piece.place for piece in self._table.position if piece.is_unit)
        in_use = {place.board for place in stands if place and place.hex}
        grids = (board.grid for id_, board in self._game.world.boards.items() if id_ in in_use)
        prefixes = [*sorted({grid.prefix for grid in grids if grid}), ""]
        spelt = (prefix + text for prefix in prefixes for text in (name, name.upper(), name.zfill(4)))
        return next(filter(None, map(places.get, spelt)), None)

    def _piece(self, name: str, near: Place | None = None) -> Piece:
        def names(piece: Piece) -> Iterator[str]:
            yield from map(folded, (piece.id, piece.counter.id, piece.counter.name, piece.face.label))
            yield from map(folded, self._binding.pieces.get(piece.counter.id, ()))

        found = [piece for piece in self._table.position if folded(name) in names(piece)]
        if len(found) > 1 and near:
            found = [piece for piece in found if piece.place in self._game.world.neighbours(near)]
        if len(found) != 1:
            raise UnreadError(f"{'more than one piece' if found else 'no piece or hex'} is called {name}")
        return found[0]

    def _dice(self, roll: Roll, count: int) -> tuple[int, ...] | None:
        """The roll as so many of the game's dice, or None if it cannot be that."""
        button, die, numbers = self._module.dice.get(roll.button), self._game.die, roll.numbers
        if not count or (button and button.plain and button.sides != (die.faces,) * count):
            return None
        if len(roll.faces) == count and sum(roll.faces) == sum(numbers):
            numbers = roll.faces
        elif len(numbers) == 1:
            # Only the total was reported: any dice that make it will do.
            share, over = divmod(numbers[0] - (button.extra if button and button.totalled else 0), count)
            numbers = tuple(share + (index < over) for index in range(count))
        if die.lowest == 0:
            # A button for a die marked 0 to 9 often shows its 0 as 10.
            numbers = tuple(number % die.faces for number in numbers)
        return numbers if len(numbers) == count and all(number in die.rolls for number in numbers) else None
