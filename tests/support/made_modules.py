"""Small modules in other people's style, built from their XML."""

from xml.etree.ElementTree import Element, tostring

from vassal_io.archive import zip_bytes
from vassal_io.sequence import join
from vassal_io.write import traits
from vassal_io.write.commands import add
from vassal_io.write.files import Identity

IDENTITY = Identity("Skirmish", "1.0")
_GRIDS = "map.boardPicker.board"


def element(tag, *children, body=None, **attributes):
    full = tag if tag.startswith("VASSAL.") else f"VASSAL.build.module.{tag}"
    made = Element(
        full, {key: str(v).lower() if isinstance(v, bool) else str(v) for key, v in attributes.items()}
    )
    made.extend(children)
    made.text = body
    return made


def hex_grid(numbering=None, **attributes):
    """By default, the hex in column c and row r of `centre` is numbered ccrr."""
    numbers = (
        [element(f"{_GRIDS}.mapgrid.HexGridNumbering", **{"stagger": False, **numbering})]
        if numbering is not None
        else []
    )
    return element(
        f"{_GRIDS}.HexGrid", *numbers, **{"dx": 52.0, "dy": 60.0, "x0": 40, "y0": 40, **attributes}
    )


def centre(name):
    column, row = int(name[:2]) - 1, int(name[2:]) - 1
    return 40 + 52 * column, 40 + 60 * row + 30 * (column % 2)


def square_grid(numbering=None, **attributes):
    numbers = [element(f"{_GRIDS}.mapgrid.SquareGridNumbering", **numbering)] if numbering is not None else []
    return element(
        f"{_GRIDS}.SquareGrid", *numbers, **{"dx": 50.0, "dy": 50.0, "x0": 25, "y0": 25, **attributes}
    )


def region_grid(**points):
    regions = (
        element(f"{_GRIDS}.Region", name=name, originx=x, originy=y) for name, (x, y) in points.items()
    )
    return element(f"{_GRIDS}.RegionGrid", *regions)


def zoned(*parts):
    return element(f"{_GRIDS}.ZonedGrid", *parts)


def zone(name, corners, *grid, **attributes):
    """Two corners make a rectangle."""
    if len(corners) == 2:
        (left, top), (right, bottom) = corners
        corners = [(left, top), (right, top), (right, bottom), (left, bottom)]
    path = ";".join(f"{x},{y}" for x, y in corners)
    return element(f"{_GRIDS}.mapgrid.Zone", *grid, name=name, path=path, **attributes)


def board(name, *grid, width=600, height=500, **attributes):
    return element("map.boardPicker.Board", *grid, name=name, width=width, height=height, **attributes)


def map_(name, boards, *more, layout=None, **attributes):
    """`layout` is each board's name, column and row; a name that ends in /rev is upside down."""
    picker = element("map.BoardPicker", *boards)
    if layout:
        picker.append(Element("setup"))
        picker[-1].text = join([f"{name}BoardPicker", *(word for place in layout for word in place)], "\t")
    tools = (element(f"map.{tool}") for tool in ("StackMetrics", "PieceMover", "KeyBufferer"))
    return element("Map", picker, *tools, *more, mapName=name, **attributes)


def slot(name, *outer, image="", gpid=None):
    made = [*outer, traits.basic(image, name)._replace(state=f"null;0;0;{gpid or ''}")]
    text = add("null", traits.nest([t.type for t in made]), traits.nest([t.state for t in made]))
    return element("VASSAL.build.widget.PieceSlot", body=text, entryName=name, gpid=gpid or "")


def at_start(pixel, *slots, **attributes):
    return element("map.SetupStack", *slots, name="stack", x=pixel[0], y=pixel[1], **attributes)


def roster(*sides):
    made = element("PlayerRoster")
    for side in sides:
        made.append(Element("entry"))
        made[-1].text = side
    return made


def dice(name, count=1, sides=6, **attributes):
    report = "** $name$ = $result$ *** &lt;$PlayerName$&gt;"
    return element(
        "DiceButton", name=name, text=name, nDice=count, nSides=sides, reportFormat=report, **attributes
    )


def tracker(*phases):
    listed = [element("turn.ListTurnLevel", name="Phase", list=join(phases, ","))] if phases else []
    turns = element("turn.CounterTurnLevel", *listed, name="Turn", start=1, incr=1, turnFormat="Turn $value$")
    return element("turn.TurnTracker", turns, name="Turn", buttonText="Turn")


def module_bytes(*components, files=None, identity=IDENTITY):
    always = (element(name) for name in ("BasicCommandEncoder", "GlobalOptions", "Chatter"))
    root = element("VASSAL.build.GameModule", *always, *components, **identity.attributes)
    return zip_bytes({"buildFile.xml": tostring(root), "moduledata": identity.moduledata, **(files or {})})


def write_module(path, *components, **settings):
    path.write_bytes(module_bytes(*components, **settings))
    return path


def write_extension(path, *additions, files=None, **attributes):
    """Each addition is a target's path and the component to put there."""
    elements = (element("ExtensionElement", component, target=target) for target, component in additions)
    made_for = {"module": IDENTITY.name, "moduleVersion": IDENTITY.version, "version": "1", **attributes}
    root = element("ModuleExtension", *elements, **made_for)
    data = "<data><version>1</version><VassalVersion>3.7.0</VassalVersion></data>"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(zip_bytes({"buildFile.xml": tostring(root), "extensiondata": data, **(files or {})}))
    return path
