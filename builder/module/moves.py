"""Menu entries that move a piece: to its dead pile, its cup or its set-up place, or along a track."""

from collections.abc import Iterator, Sequence

from builder.conventions import names
from builder.conventions.layout import turn_spaces
from builder.conventions.windows import stable_name
from builder.module import controls, turns
from builder.module.table import Table
from vassal_io.write import traits
from vassal_io.write.keys import named
from vassal_io.write.text import INDENT, expression, label, literal, quoted
from vassal_io.write.traits import Trait
from wargame.counters import Counter
from wargame.game import Game
from wargame.places import Place, Track
from wargame.scenarios import Placement

ARRIVES = f"{INDENT}$newPieceName$: $oldLocation$ → $location$"
_ELIMINATED = traits.report(
    [controls.ELIMINATE.key], f"{INDENT}$newPieceName$ is eliminated in $oldLocation$."
)


def cups(game: Game, lines: Sequence[Placement]) -> list[Place]:
    """The cups that these set-up lines put a piece in."""
    named_places = (game.world.places.get(id_) for line in lines for id_ in (line.waits, line.where))
    return list(dict.fromkeys(place for place in named_places if place and place.kind == "cup"))


def track_of(game: Game, lines: Sequence[Placement]) -> Track | None:
    """The track that these set-up lines put a piece on."""
    return next(filter(None, (game.world.tracks.get(line.where.partition(".")[0]) for line in lines)), None)


def shortcuts(table: Table, counter: Counter, lines: Sequence[Placement]) -> Iterator[Trait]:
    world = table.game.world
    if counter.kind in ("unit", "support"):
        yield from _eliminate(table, counter)
    for index, cup in enumerate(drawn_from := cups(table.game, lines)):
        key = named(f"return {cup.id}") if index else controls.RETURN.key
        who = "A chit" if counter.kind == "chit" else "$newPieceName$"
        yield traits.report([key], f"{INDENT}{who} goes back to $location$.")
        yield traits.return_to_deck(
            f"{controls.RETURN.text} {label(world.title(cup))}", key, stable_name(cup.id)
        )
    homes = {world.places.get(line.where) for line in lines}
    home = homes.pop() if len(homes) == 1 else None
    is_secret = counter.kind == "chit" or counter.back_is == "untried"
    if home and home.kind in ("hex", "area") and not is_secret and drawn_from:
        window, x, y = table.spot(home, "", "", "")
        text, key = controls.SET_UP
        yield traits.report([key], ARRIVES)
        yield traits.send_to(f"{text} {label(world.title(home))}", key, literal(window), x, y)
    if "turn" in counter.tags:
        yield from _follow_turn(table)
    elif counter.kind == "marker" and (track := track_of(table.game, lines)):
        if follows_weather(table.game, counter):
            yield from _follow_weather(table.game, track)
        yield from _up_and_down(table, track)


def _eliminate(table: Table, counter: Counter) -> Iterator[Trait]:
    game = table.game
    sides = (game.side_of(counter.face(back)) or next(iter(game.sides)) for back in (False, True))
    front, back = (table.spot(game.world.box("dead", side), "", "", counter.id) for side in sides)

    def by_face(index: int) -> str:
        one, other = front[index], back[index]
        if one == other:
            return str(one)
        return expression(f"{names.BACK}_Active?{quoted(str(other))}:{quoted(str(one))}")

    yield _ELIMINATED
    yield traits.send_to(*controls.ELIMINATE, by_face(0), by_face(1), by_face(2))


def _follow_turn(table: Table) -> Iterator[Trait]:
    for track in table.game.world.tracks.values():
        if track.role == "turn":
            spaces = turn_spaces(table.game.world, track)
            choice = "".join(f"{turns.TURN}<={turn}?{quoted(space.id)}:" for turn, space in spaces.items())
            zone = expression(choice + quoted(track.spaces[-1].id))
            yield traits.send_to_zone(turns.FOLLOW, stable_name(track.board), zone)
            return


def follows_weather(game: Game, counter: Counter) -> bool:
    """Whether it shows weather that is never rolled for."""
    weather = game.rules.weather
    return bool(weather and weather.marker == counter.id and not weather.chart)


def _follow_weather(game: Game, track: Track) -> Iterator[Trait]:
    weather = game.rules.weather
    assert weather
    spaces = {weather.kind_of_space(game.world, space): space.id for space in track.spaces}
    last = max([game.sequence.turns, *(scenario.last_turn for scenario in game.scenarios.values())])
    ends = {
        turn: weather.scheduled(turn)
        for turn in range(1, last + 1)
        if turn == last or weather.scheduled(turn + 1) != weather.scheduled(turn)
    }
    if spaces.keys() >= set(ends.values()):
        choice = "".join(f"{turns.TURN}<={turn}?{quoted(spaces[kind])}:" for turn, kind in ends.items())
        yield traits.send_to_zone(
            turns.FOLLOW, stable_name(track.board), expression(choice + quoted(spaces[ends[last]]))
        )


def _up_and_down(table: Table, track: Track) -> Iterator[Trait]:
    keys = [controls.RAISE.key, controls.LOWER.key]
    yield traits.restrict(keys, expression(f"!{is_on(track)}"))
    yield traits.report(keys, ARRIVES)
    yield along(table, track, controls.RAISE, "+1")
    yield along(table, track, controls.LOWER, "-1")


def is_on(track: Track) -> str:
    return f'CurrentZone.startsWith("{track.id}.")'


def along(table: Table, track: Track, control: controls.Control, by: str) -> Trait:
    """`by` is code that begins with its sign. The marker stops at either end."""
    layout = table.windows.layouts[track.board]
    (left, top), step = layout.centre(track.spaces[0]), layout.scale
    now = f"(CurrentY-{top - step // 2})/{step}*{track.across}+(CurrentX-{left - step // 2})/{step}"
    index = f"Math.max({now}{by},0)" if by.startswith("-") else f"Math.min({now}{by},{len(track.spaces) - 1})"
    x, y = f"{left}+{index}%{track.across}*{step}", f"{top}+{index}/{track.across}*{step}"
    return traits.send_to(*control, stable_name(track.board), expression(x), expression(y))
