"""What the page says of a place or a counter: its data, and the rows that it came from."""

import os
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from wargame.counters import Counter
from wargame.game import Game
from wargame.places import Place, Route
from wargame.scenarios import Placement
from wargame.terrain import Terrain
from wargame.values import Row, Values, spell
from wargame.world import pair

Fact = tuple[str, str, str]
"""What, its value, and its row if that is not the card's own."""


class Facts:
    def __init__(self, game: Game) -> None:
        self.game = game
        self._routes: dict[Place, list[Route]] = defaultdict(list)
        self._lines: dict[str, list[tuple[str, Placement]]] = defaultdict(list)
        self._files: dict[str, str] = {}
        for route in game.world.routes:
            for place in dict.fromkeys(route.places):
                self._routes[place].append(route)
        for scenario in game.scenarios.values():
            for line in scenario.placements:
                self._lines[line.counter].append((scenario.name, line))

    def of_place(self, place: Place) -> dict[str, Any]:
        world, site = self.game.world, self.game.world.site(place)
        facts = [(terrain.name, _effects(terrain), self._row(terrain)) for terrain in world.terrain_in(place)]
        facts += [
            ("Regions", ", ".join(world.regions[id_].name for id_ in site.regions), ""),
            *_values(site.values),
        ]
        for route in self._routes.get(place, ()):
            facts.append(
                (world.terrain[route.terrain].name, route.name or "passes through", self._row(route))
            )
        for other in world.neighbours(place):
            if hexside := world.hexsides.get(pair(place, other)):
                names = ", ".join(world.terrain[id_].name for id_ in hexside.terrain)
                facts.append((f"Toward {other.id}", names, self._row(hexside)))
        facts += [("Joins", ", ".join(site.neighbours), ""), ("Note", site.note, "")]
        title = f"{place.id} {site.name}".strip() if place.kind == "hex" else world.title(place)
        card = self._card(title, site, [("Id", place.id * (place.kind != "hex"), ""), *facts])
        return card if site.source.file else card | {"row": "no row: the board's fill in game.toml"}

    def of_counter(self, counter: Counter) -> dict[str, Any]:
        nation = self.game.nations.get(counter.front.nation)
        back = counter.back.values if counter.back else {}
        plain = {
            "Id": counter.id,
            "Nation": nation.name if nation else "",
            "Kind": " ".join(filter(None, (counter.front.symbol, counter.echelon))) or counter.kind,
            "Formation": counter.formation,
            "Class": counter.movement_class,
            "Tags": " ".join(counter.tags),
            "Copies": str(counter.count) * (counter.count > 1),
        }
        facts = [*((name, text, "") for name, text in plain.items()), *_values(counter.front.values)]
        facts.append(("Back", ", ".join(f"{name} {spell(value)}" for name, value in back.items()), ""))
        for scenario, line in self._lines.get(counter.id, ()):
            when = f", turn {line.turn}" if line.turn is not None else f", on {line.event}" * bool(line.event)
            facts.append((scenario, f"{line.where or 'tray'}{when}", self._row(line)))
        return self._card(counter.name, counter, dict.fromkeys(facts))

    def _card(self, title: str, row: Row, facts: Iterable[Fact]) -> dict[str, Any]:
        return {"title": title, "row": self._row(row), "facts": [fact for fact in facts if fact[1]]}

    def _row(self, row: Row) -> str:
        file = row.source.file
        if file not in self._files:
            # The game's own tables go by their bare names; an extended game's keep their path.
            self._files[file] = os.path.realpath(file).removeprefix(f"{self.game.folders[0]}{os.sep}")
        return f"{self._files[file]}, row {row.source.row}{' (reconstructed)' * row.reconstructed}"


def _values(values: Values) -> list[Fact]:
    return [(name.capitalize(), spell(value), "") for name, value in values.items()]


def _effects(terrain: Terrain) -> str:
    effects = [f"{name or 'cost'} {spell(cost)}" for name, cost in terrain.costs.items()]
    effects += [f"{name} {n:+}" for name, n in (("shift", terrain.shift), ("die", terrain.modifier)) if n]
    effects += [f"×{spell(terrain.multiplier)}"] * (terrain.multiplier != 1)
    return ", ".join(effects) or "no effect"
