"""Which of a game's places a pixel of a module's map is."""

from adjudicator.filenames import folded
from vassal_io.grids import ZonedGrid, hex_grid_at
from vassal_io.maps import Atlas
from vassal_io.pieces import OFF_BOARD, Piece
from wargame.binding import Binding, BoundBoard
from wargame.errors import InputError
from wargame.game import Game
from wargame.grid import Grid
from wargame.places import Place


class Places:
    def __init__(self, game: Game, binding: Binding, atlas: Atlas) -> None:
        self._world, self._sides, self._atlas = game.world, game.sides, atlas
        self._bound = binding.boards
        self._dead = {folded(name) for name in binding.dead}
        others = [place for place in game.world.places.values() if place.kind != "hex"]
        self._named = {folded(game.world.title(place)): place for place in others}
        for id_, names in binding.places.items():
            self._named.update((folded(name), game.world.places[id_]) for name in names)
        self._fits = {id_: _Fit(game, id_, bound) for id_, bound in binding.boards.items() if bound.anchors}

    def names(self, piece: Piece) -> list[str]:
        """What the module calls the spot where a piece stands, the most exact name first."""
        map_ = self._atlas.map(piece.map)
        if map_ is None:
            return []
        found = self._atlas.board_at(map_, piece.x, piece.y)
        zone = hex_grid_at(found[0].grid, *found[1:])[1] if found else None
        names = piece.deck, self._atlas.location(*piece.spot), zone.name if zone else None, map_.name
        return [name for name in names if name and name != OFF_BOARD]

    def of(self, piece: Piece, side: str) -> Place | None:
        """None if it is in no place that the game knows. `side` says whose dead pile is meant."""
        hex_ = self._hex(piece)
        for name in map(folded, self.names(piece)):
            if name in self._dead:
                return self._world.box("dead", side)
            # A town may lend its name both to its hex and to a box.
            if name in self._named and not hex_:
                return self._named[name]
        return hex_

    def unbound_board(self, piece: Piece) -> str:
        """The name of the board, if a piece stands in a numbered hex of one that the binding leaves out."""
        map_ = self._atlas.map(piece.map)
        found = self._atlas.board_at(map_, piece.x, piece.y) if map_ else None
        if map_ is None or found is None or self.of(piece, next(iter(self._sides))):
            return ""
        board, x, y = found
        grid = hex_grid_at(board.grid, x, y)[0]
        is_bound = any(one.map == map_.name and one.board in ("", board.name) for one in self._bound.values())
        return (
            f"{board.name} ({map_.name})" if grid and grid.numbering and self._bound and not is_bound else ""
        )

    def _hex(self, piece: Piece) -> Place | None:
        map_ = self._atlas.map(piece.map)
        found = self._atlas.board_at(map_, piece.x, piece.y) if map_ and piece.deck is None else None
        if map_ is None or found is None:
            return None
        board, x, y = found
        grid, zone = hex_grid_at(board.grid, x, y)
        numbering = grid.numbering if grid else None
        names = [self._atlas.location(*piece.spot) or ""]
        if grid and numbering:
            names.append(numbering.number(*grid.numbered(*grid.cell(x, y))))
        # A zone with a grid of another kind, such as a track, lies over any hexes.
        if zone and zone.grid and not grid:
            return None
        sheet = board.grid.sheet_at(x, y) if isinstance(board.grid, ZonedGrid) else None
        own_grid = sheet.name if sheet else ""
        for id_ in sorted(self._bound, key=lambda id_: not self._bound[id_].zone) or self._world.boards:
            bound, ours = self._bound.get(id_), self._world.boards[id_].grid
            if bound and not (
                bound.map == map_.name and bound.board in ("", board.name) and bound.zone in ("", own_grid)
            ):
                continue
            if ours and (place := self._on(id_, ours, names, x, y)):
                return place
        return None

    def _on(self, board: str, grid: Grid, names: list[str], x: int, y: int) -> Place | None:
        if board in self._fits:
            return self._world.hex(board, grid.hex_under(self._fits[board].point(x, y)))
        spelt = (prefix + name.strip() for name in names for prefix in ("", grid.prefix))
        return next((self._world.hex(board, grid.named[name]) for name in spelt if name in grid.named), None)


class _Fit:
    """From a board's pixels to the game's own coordinates, by the anchors furthest apart each way."""

    def __init__(self, game: Game, board: str, bound: BoundBoard) -> None:
        grid = game.world.boards[board].grid
        self._axes = []
        for axis in (0, 1):
            pairs = sorted(
                (pixel[axis], grid.centre(grid.named[name])[axis])
                for name, pixel in bound.anchors.items()
                if grid and name in grid.named
            )
            if not pairs or pairs[0][0] == pairs[-1][0] or pairs[0][1] == pairs[-1][1]:
                raise InputError(
                    f"{game.file('game.toml')}: binding.boards.{board}.anchors needs two of its hexes, "
                    "far apart both across and down."
                )
            (pixel, ours), (far_pixel, far_ours) = pairs[0], pairs[-1]
            self._axes.append((pixel, ours, (far_ours - ours) / (far_pixel - pixel)))

    def point(self, x: int, y: int) -> tuple[float, float]:
        across, down = (
            ours + (at - pixel) * scale for at, (pixel, ours, scale) in zip((x, y), self._axes, strict=True)
        )
        return across, down
