"""The words and figures that a layout may print on a face."""

import re

from builder.art.counters.layouts import Layout
from builder.art.memo import for_the_last_game
from wargame.counters import Counter, Face
from wargame.game import Game
from wargame.values import spell

NUMERAL = re.compile(r"[-+−×x]?\d+[½%]?")
SETUP_VALUES = ("setup", "start")
"""A value of either name is printed in place of the set-up hex."""


def words_of(game: Game, counter: Counter, face: Face, layout: Layout, back: bool) -> dict[str, str]:
    values = {name: re.sub(r"^-(?=\d)", "−", spell(value)) for name, value in face.values.items()}
    for name in SETUP_VALUES & values.keys():
        values[name] = _hex_names(game).get(values[name], values[name])
    unnamed = [] if layout.values else [text for name, text in values.items() if name not in SETUP_VALUES]
    nation = game.nations.get(face.nation)
    label = face.label or ("" if face.symbol or face.values else counter.name)
    return {
        "label": label,
        "LABEL": label.upper(),
        "name": counter.name,
        "formation": counter.formation,
        "class": counter.movement_class,
        "nation": nation.name if nation else "",
        "setup": values.get("start") or setups(game).get((counter.id, back), ""),
        "values": "-".join(unnamed[:3]),
        **{f"value{index}": value for index, value in enumerate(unnamed[3:6], 4)},
        **values,
    }


@for_the_last_game
def _hex_names(game: Game) -> dict[str, str]:
    """By the number that a table reads each as: 0203 is 203."""
    return {name.lstrip("0"): name for name in game.world.places if name.isdecimal()}


@for_the_last_game
def setups(game: Game) -> dict[tuple[str, bool], str]:
    """Each counter's hex or turn in the first scenario, unless another fixes a different one."""
    found: dict[tuple[str, bool], set[str]] = {}
    # On a lettered map T2 is a hex.
    turn = "GT" if any(re.fullmatch(r"T\d+", name) for name in game.world.places) else "T"
    for index, scenario in enumerate(game.scenarios.values()):
        for line in scenario.placements:
            place, face = game.world.places.get(line.where), (line.counter, line.back)
            # On an untried back it would tell the units apart.
            is_untried = line.back and game.counters[line.counter].back_is == "untried"
            if line.event or is_untried or (index and face not in found):
                continue
            if line.turn is not None:
                found.setdefault(face, set()).add(f"{turn}{line.turn}")
            elif place:
                found.setdefault(face, set()).add(place.id if place.hex else "")
    return {face: codes.pop() for face, codes in found.items() if len(codes) == 1}
