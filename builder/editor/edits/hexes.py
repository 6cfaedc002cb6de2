"""Painting hexes and areas: their ground, features and regions."""

from collections.abc import Sequence

from builder.editor.edits import lines
from builder.editor.proposals.marks import LIKE
from builder.editor.reading import Reading, spelt
from builder.editor.tables.table import Row
from builder.importer.imported import BLANK
from wargame.errors import InputError


class Spot:
    """A hex or an area, as its row has it now."""

    def __init__(self, reading: Reading, id_: str) -> None:
        self.reading, self.id, self.world = reading, id_, reading.game.world
        place = self.world.places.get(id_)
        self.row: Row | None
        if place and place.kind == "area":
            self.table = reading.table(
                "areas" if any(row.key == id_ for row in reading.table("areas")) else "places"
            )
            self.row = self.table.find(id=id_)[0]
        else:
            self.table = reading.table("hexes")
            self.row = next(iter(self.table.find(hex=id_)), None)
        self.board = self.world.boards[place.board] if place else None
        words = spelt(reading.terrain, self.row["terrain"]) if self.row else []
        self._grounds = [
            id_ for id_ in words if id_ in self.world.terrain and self.world.terrain[id_].kind == "ground"
        ]
        self.features = [id_ for id_ in words if id_ not in self._grounds]

    @property
    def ground(self) -> str:
        return self._grounds[0] if self._grounds else self.board.fill if self.board else ""

    @property
    def is_example(self) -> bool:
        """Whether a person has given it its ground."""
        confirmed = self.row and (not self.row.reconstructed or self.id in self.reading.notes.settled)
        return bool(confirmed and self._grounds) and self.ground != BLANK

    @property
    def proposed_features(self) -> list[str]:
        scores = self.reading.notes.scores
        return [id_ for id_ in self.features if scores.get(id_, {}).get(self.id, 0) > LIKE]

    def write(
        self, *, ground: str = "", confirmed: bool | None = None, regions: list[str] | None = None
    ) -> None:
        """Save its features, with whatever else is given. `confirmed` is of the ground."""
        notes = self.reading.notes
        if confirmed is None:
            confirmed = not (self.row and self.row.reconstructed) or self.id in notes.settled
        notes.settled.pop(self.id, None)
        if confirmed and self.proposed_features:
            notes.settled[self.id] = True
        reconstructed = not confirmed or self.id in notes.settled
        words = [*([ground] if ground else self._grounds), *self.features]
        cells = {} if regions is None else {"regions": " ".join(regions)}
        if not self.row or set(words) != set(spelt(self.reading.terrain, self.row["terrain"])):
            cells["terrain"] = " ".join(words)
        if self.row:
            self.table.update(self.row, cells, reconstructed)
        elif any(cells.values()):
            self.table.add({"hex": self.id, **cells}, reconstructed)


def paint(reading: Reading, *, places: Sequence[str], terrain: str, on: bool = True) -> None:
    id_ = lines.terrain_of(reading, terrain, "ground", "feature")
    for spot in (Spot(reading, place) for place in places):
        if reading.game.world.terrain[id_].kind == "ground":
            spot.write(ground=id_, confirmed=True)
        elif spot.row or spot.ground:
            spot.features = (
                [*dict.fromkeys((*spot.features, id_))] if on else [f for f in spot.features if f != id_]
            )
            if spot.board and spot.board.artwork:
                reading.notes.answer(id_, spot.id, on)
            spot.write()


def confirm(reading: Reading, *, places: Sequence[str]) -> None:
    """Their ground is right as it stands."""
    for spot in (Spot(reading, place) for place in places):
        if spot.row and spot.ground != BLANK:
            spot.write(confirmed=True)


def paint_region(reading: Reading, *, places: Sequence[str], region: str, on: bool = True) -> None:
    regions = reading.game.world.regions
    if region not in regions:
        raise InputError(reading.regions.unknown(region))
    # A hex may be in any number of zones, but in one country.
    countries = {id_ for id_, each in regions.items() if each.kind == "country"}
    displaced = countries - {region} if on and region in countries else set() if on else {region}
    for spot in (Spot(reading, place) for place in places):
        old = spelt(reading.regions, spot.row["regions"]) if spot.row else []
        new = [id_ for id_ in dict.fromkeys([*old, region]) if id_ not in displaced]
        if new != old and (spot.row or spot.ground):
            spot.write(regions=new)


def take_off_map(reading: Reading, *, places: Sequence[str]) -> None:
    """Their hexsides go too, and routes are cut short."""
    for spot in (Spot(reading, place) for place in places):
        if spot.board and spot.board.fill:
            raise InputError(
                f"{spot.board.name} has a fill in game.toml, so every hex of its grid is on the map."
            )
        if spot.row and spot.table.name == "hexes":
            spot.table.remove(spot.row)
    lines.clear_around(reading, set(places))
