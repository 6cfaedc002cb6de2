"""What a picture in rules.md can show: a file, a chart, a counter, or an example of play."""

from functools import partial
from pathlib import Path

from builder.art.advice import advice
from builder.art.charts import chart_blocks, natural_width
from builder.art.counters.faces import counter_art
from builder.art.counters.painted import punched
from builder.art.drawing import Drawing
from builder.art.images import read_image
from builder.art.tables import Tables, stacked
from builder.art.workshop import Order, finished, key
from builder.paper.flow import paged
from builder.paper.pages import Area
from builder.paper.rulebook.outline import Part, Picture
from wargame.counters import Counter
from wargame.errors import InputError
from wargame.folder.attachments import Attachments
from wargame.game import Game

_SUFFIXES = {"image/png": "png", "image/jpeg": "jpg", "image/svg+xml": "svg"}
_AIDS = {
    "terrain": "Terrain effects",
    "sequence": "Sequence of play",
    "results": "What the results mean",
    "basic-rules": "Basic rules",
    "combat-rules": "Combat rules",
    "actions": "Rolls and declarations",
    "movement": "Movement",
    "command": "Command and supply",
    "events": "Weather and events",
    "special-rules": "Special rules",
    "victory": "Victory",
}
SQUEEZE = 1.3
"""A chart that would be more than this much wider than a column takes the page's width."""


class Figures:
    """Calling it gives the blocks for a picture. One that cannot be drawn is left out, with a warning."""

    def __init__(self, game: Game, tables: Tables, body: Area) -> None:
        self.game, self.tables, self.body = game, tables, body
        self.art = counter_art(self.game)
        self.files: dict[str, Order] = {}
        self.boards: dict[str, None] = {}
        """Those that examples are cut from."""
        self.warnings: list[tuple[int, str]] = []

    def __call__(self, picture: Picture) -> list[Part]:
        kind, colon, name = (part.strip() for part in picture.source.partition(":"))
        try:
            if colon and kind.lower() == "counter":
                return self._counter(picture, name.lower())
            if picture.in_text and (colon or picture.source.lower().endswith(".orders")):
                raise InputError("it needs a paragraph of its own")
            if colon and kind.lower() == "chart":
                return self._chart(picture, name.lower())
            if name.startswith("//"):
                raise InputError("a build fetches nothing; copy the picture into the game's folder")
            file = self.game.file(Attachments(self.game.folders)(picture.source))
            return (
                self._example(picture, file)
                if file.suffix.lower() == ".orders"
                else self._file(picture, file)
            )
        except (InputError, ValueError) as error:
            self.warnings.append((picture.line, f"{picture.source} is left out: {error}"))
            return []

    def _keep(self, suffix: str, data: bytes) -> str:
        name = key(data)
        self.files[f"{name}.{suffix}"] = finished(name, data)
        return f"{name}.{suffix}"

    def _drawn(self, drawing: Drawing) -> str:
        return self._keep("svg", drawing.svg().encode())

    def _figure(self, picture: Picture, file: str, wide: bool = False, share: float = 1) -> Part:
        if picture.in_text:
            return {"is": "icon", "file": file}
        wide = wide or "wide" in picture.hints
        # Without a title or a caption, only its place in the text says what it is.
        floats = bool(picture.caption) or picture.source.lower().startswith("chart")
        looks = {"wide": wide, "share": share, "floats": floats}
        return {"is": "figure", "file": file, "caption": picture.caption, **looks}

    def _file(self, picture: Picture, file: Path) -> list[Part]:
        read = read_image(file)
        share = 0.5 if "small" in picture.hints else 1
        return [self._figure(picture, self._keep(_SUFFIXES[read.kind], read.data), share=share)]

    def _counter(self, picture: Picture, name: str) -> list[Part]:
        from builder.paper.rulebook.diagram import counter_diagram

        counter = self._named_counter(name)
        if picture.in_text:
            face = self.art.paint(counter, back="back" in picture.hints)
            return [self._figure(picture, self._drawn(punched(face, 100)))]
        return [self._figure(picture, self._drawn(counter_diagram(self.art, counter, self.tables.width)))]

    def _named_counter(self, name: str) -> Counter:
        """Without a name, the unit that has most printed on it."""
        counters = self.game.counters
        if name in counters:
            return counters[name]
        if name or not counters:
            raise InputError(f"there is no counter '{name}'; {advice(name, counters, 'give its id')}")
        return max(counters.values(), key=lambda c: (c.kind == "unit", len(self.art.paint(c).lettering)))

    def _chart(self, picture: Picture, name: str) -> list[Part]:
        column, page = self.tables, self.tables._replace(width=self.body.width)
        if name in self.game.charts:
            chart = self.game.charts[name]
            wide = natural_width(self.game, chart, page) > column.width * SQUEEZE
            blocks = chart_blocks(self.game, chart, page if wide or "wide" in picture.hints else column)
        elif name in _AIDS:
            from builder.art.aids import AIDS

            lay_out = partial(AIDS[_AIDS[name]], self.game)
            # Cramped columns wrap, and make it far taller than it need be.
            narrow, broad = (sum(block.height for block in lay_out(each)) for each in (column, page))
            wide = narrow > broad * SQUEEZE and narrow > self.body.height / 3
            blocks = lay_out(page if wide or "wide" in picture.hints else column)
        else:
            raise InputError(f"there is no chart '{name}'; {advice(name, [*self.game.charts, *_AIDS])}")
        wide = wide or "wide" in picture.hints
        width = page.width if wide else column.width
        parts = (stacked(part, width, 0.2) for part in paged([blocks], self.body.height * 0.85))
        return [self._figure(picture, self._drawn(part), wide) for part in parts]

    def _example(self, picture: Picture, file: Path) -> list[Part]:
        from builder.paper.rulebook.example import read_example
        from builder.paper.rulebook.scenes import cutting, ink_of

        parts, scenes = [], read_example(self.game, file)
        for scene in scenes:
            widths = self.body.width if "wide" in picture.hints else self.tables.width, self.body.width
            cut = cutting(self.art, scene, widths, self.body.height * 0.45)
            self.boards[cut.board] = None
            faults = [caption.text for caption in scene.captions if not caption.legal]
            if faults and "illegal" not in picture.hints:
                mend = 'If that is its point, write "illegal" after the name of the file'
                self.warnings.append((picture.line, f"{picture.source} breaks a rule: {faults[0]} {mend}"))
            parts.append(
                {
                    "is": "example",
                    "title": picture.caption or "Example of play",
                    "heading": scene.heading if len(scenes) > 1 else "",
                    "wide": cut.wide or "wide" in picture.hints,
                    "board": cut.board,
                    "scale": cut.scale,
                    "window": [length * cut.scale for length in cut.area],
                    "file": self._drawn(cut.overlay),
                    "captions": [
                        {"text": each.text, "said": each.said, "legal": each.legal, "ink": ink_of(each)}
                        for each in scene.captions
                    ],
                }
            )
        return parts
