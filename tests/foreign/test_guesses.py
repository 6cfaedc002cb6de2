"""What `import` makes of pieces, by each of the habits of module makers."""

from io import BytesIO

import pytest
from PIL import Image
from support import made_modules as made
from support.made_logs import FLIP

from builder.importer.counters import kinds_of
from builder.importer.guesses import guesses_of, summary
from builder.importer.pictures import Pictures
from builder.importer.words import Ids
from builder.importer.write import import_module
from vassal_io.module import Module
from vassal_io.palette import Palette
from vassal_io.write import traits
from wargame import load_game

MAP = made.map_("Main", [made.board("Field", made.hex_grid({}), width=200, height=200)])


@pytest.fixture
def guess(tmp_path):
    def run(*components, **settings):
        vmod = made.write_module(tmp_path / "made.vmod", MAP, *components, **settings)
        run.said = list(summary(import_module(vmod, tmp_path / "game").guesses))
        return list(load_game(tmp_path / "game").counters.values())

    return run


def folder(name, *inside):
    return made.element("VASSAL.build.widget.ListWidget", *inside, entryName=name)


def prototype(name):
    return made.element("PrototypeDefinition", name=name, body=made.slot("").text)


def using(*prototypes):
    return [made.slot(str(number), traits.prototype(name)) for number, name in enumerate(prototypes)]


def filed(*names):
    return [folder(name, made.slot(f"Inf {number}")) for number, name in enumerate(names)]


def showing(*images):
    return [made.slot("Inf", image=image) for image in images]


def factors(face):
    return {
        name: face.values[name] for name in ("combat", "attack", "defense", "movement") if name in face.values
    }


@pytest.mark.parametrize(
    ("piece", "source"),
    [
        (made.slot("Cavalry_3-5"), "names"),
        (made.slot("2-7 Cavalry (3)-5"), "names"),
        (made.slot("Horse", image="fr_cav_3-5.png"), "image names"),
        (made.slot("Horse", traits.markers({"stats": "3-5"})), "properties"),
        (made.slot("Horse", traits.markers({"SP": "3", "MA": "5"})), "properties"),
        (made.slot("Horse", traits.prototype("3-5")), "prototypes"),
        (made.slot("Horse", traits.Trait("label;", "$a$-5"), traits.markers({"a": "3"})), "labels"),
    ],
)
def test_factors(guess, piece, source):
    (counter,) = guess(piece, prototype("3-5"))
    assert (counter.kind, factors(counter.front)) == ("unit", {"combat": 3, "movement": 5})
    assert counter.reconstructed and f"Factors of units: 1 guessed from {source}." in guess.said


def test_three_factors_and_a_back(guess):
    tank, foot = guess(
        made.slot("Tank 6-4-8", FLIP, traits.markers({"Reduced Attack": "3"})), made.slot("Foot 2-3")
    )
    assert factors(tank.front) == {"attack": 6, "defense": 4, "movement": 8}
    assert factors(foot.front) == {"attack": 2, "defense": 2, "movement": 3}
    assert tank.back.values["attack"] == 3


@pytest.mark.parametrize(
    "names",
    [
        ["1-327 Infantry", "Map 1944-06-06", "1/2-3 Guards", "v1.2-3"],
        ["1-41 Infantry", "2-8 Infantry", "3-66 Armor"],
        ["2-7 Cavalry", *(f"Infantry {number}" for number in range(20))],
    ],
)
def test_designations_are_not_factors(guess, names):
    assert not any(factors(counter.front) for counter in guess(*map(made.slot, names)))


@pytest.mark.parametrize(
    ("roster", "pieces", "source"),
    [
        (("Germans", "Allies"), using("Unit (German)", "Allied unit"), "prototypes"),
        (("Axis", "Allies"), filed("Italy", "British"), "folders"),
        (("France", "Prussia"), [made.slot("French Infantry"), made.slot("Prussian Cavalry")], "names"),
        (("Soviet", "German"), showing("SU_1.png", "GerInf.png"), "image names"),
        (("Red", "Blue"), showing("1.png", "2.png"), "colours"),
        (("Rome", "Carthage"), showing("1.png", "2.png"), "the order of the colours"),
        ((), filed("Elves", "Orcs"), "folders"),
    ],
)
def test_sides(guess, roster, pieces, source):
    files = {}
    for name, colour in (("1", "#b03020"), ("2", "#3050c0")):
        Image.new("RGB", (9, 9), colour).save(saved := BytesIO(), "PNG")
        files[f"images/{name}.png"] = saved.getvalue()
    counters = guess(folder("Pieces", *pieces), made.roster("Solitaire", *roster), files=files)
    assert [counter.front.nation for counter in counters] == [
        side.lower() for side in roster or ("Elves", "Orcs")
    ]
    assert all(counter.reconstructed for counter in counters)
    assert f"Sides of units: 2 guessed from {source}." in guess.said


def test_a_unit_goes_with_its_folder_and_never_by_a_toss(guess):
    legion = folder("Legions", made.slot("Inf 1", traits.markers({"Side": "Rome"})), made.slot("Inf 2"))
    others = (folder(name, made.slot(f"{name} Inf")) for name in ("Gauls", "Greeks"))
    counters = guess(folder("Pieces", legion, *others), made.roster("Rome", "Carthage"))
    assert [counter.front.nation for counter in counters] == ["rome", "rome", "", ""]


def test_kinds(guess):
    pieces = {
        "unit": [made.slot("Guards", traits.markers({"Side": "Red"})), made.slot("1st Cavalry")],
        "support": [folder("Leaders", made.slot("Ney")), made.slot("Red Bomber")],
        "marker": [
            folder("Markers", made.slot("Red Infantry 1-2")),
            made.slot("Red Victory", traits.markers({"Side": "Red"})),
            made.slot("I Corps", traits.prototype("Activation Marker")),
            made.slot("Arrow"),
        ],
    }
    counters = guess(*(one for some in pieces.values() for one in some), made.roster("Red", "Blue"))
    assert [counter.kind for counter in counters] == [kind for kind, some in pieces.items() for _ in some]


def test_every_unit_of_the_longest_day_has_its_side(shared, tmp_path):
    module = Module(shared / "real-files/longest-day/longest-day.vmod")
    kinds = list(kinds_of(list(Palette(module).origins()), [], Ids()).values())
    with module.archive() as archive:
        _, guesses = guesses_of(kinds, module.sides, Pictures(module, archive, tmp_path), ())
    armies = {"American": "Allies", "British": "Allies", "German": "Germans", "Other": ""}
    assert len(kinds) == 2072
    for kind in kinds:
        assert guesses[kind.id].side.side == next(armies[name] for name in kind.folders if name in armies)
