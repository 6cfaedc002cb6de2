"""A module's SVG pictures, which may borrow parts from one another and be lettered in any font."""

import re
from base64 import b64encode
from collections.abc import Callable, Iterator, Mapping
from copy import deepcopy
from functools import lru_cache
from mimetypes import guess_type
from urllib.parse import unquote

from lxml import etree

from builder.art import font, render
from builder.art.images import SVG

Element = etree._Element

_NAMESPACE = "{http://www.w3.org/2000/svg}"
_LINKS = ("href", "{http://www.w3.org/1999/xlink}href")
_MOST_PARTS = 2000
_OURS = "'Fira Sans'"
"""Typst's name for Fira Sans Condensed."""
_FAMILY = re.compile(r"(font-family\s*:[^;}]*)")


class Vectors:
    def __init__(self, read: Callable[[str], bytes]) -> None:
        self._read = read
        self._parsed = lru_cache(maxsize=16)(self._parse)

    def _parse(self, image: str) -> tuple[Element, dict[str, Element]] | None:
        """The picture, and its parts by id."""
        parser = etree.XMLParser(resolve_entities="internal", huge_tree=True)  # type: ignore[arg-type]
        try:
            root = etree.fromstring(self._read(image), parser)
        except etree.XMLSyntaxError:
            return None
        return root, {str(part.get("id")): part for part in root.iter("{*}*") if part.get("id")}

    def texts(self, image: str) -> list[str]:
        """Its lettering, and last its largest figures as one text: factors are often set one by one."""
        found = self._parsed(image)
        texts = [
            (str(line).strip(), _font_size(one))
            for one in (found[0].iter("{*}text") if found else ())
            for line in one.itertext()
        ]
        figures = [(text, size) for text, size in texts if re.fullmatch(r"[(\[]?(\d\d?|\*)[)\]]?", text)]
        largest = max((size for _, size in figures), default=0)
        return [*(text for text, _ in texts), "-".join(text for text, size in figures if size == largest)]

    def whole(self, image: str) -> tuple[bytes, bool]:
        """The picture with all that it borrows inside it, and whether it has text. Nothing if it is damaged."""
        found = self._parsed(image)
        if not found:
            return b"", False
        root = deepcopy(found[0])
        self._gather(root)
        # Only Inkscape shows flowed text, so the players have never seen it.
        etree.strip_elements(root, "{*}flowRoot", "{*}foreignObject", with_tail=False)
        has_text = root.find(".//{*}text") is not None
        if has_text:
            _fall_back_on_our_font(root)
        return etree.tostring(root), has_text

    def _gather(self, root: Element) -> None:
        borrowed = etree.Element(f"{_NAMESPACE}defs")
        ids: dict[tuple[str, str], str] = {}
        waiting = [(root, "")]

        def local(file: str, id_: str) -> str:
            """The id in this picture of a part of another."""
            if file and (file, id_) not in ids and len(ids) < _MOST_PARTS:
                ids[file, id_] = f"borrowed-{len(ids)}"
                if (found := self._parsed(file)) and id_ in found[1]:
                    borrowed.append(part := deepcopy(found[1][id_]))
                    for inner in part.iter("{*}*"):
                        inner.attrib.pop("id", "")
                    part.set("id", ids[file, id_])
                    waiting.append((part, file))
            return ids.get((file, id_), id_)

        for part, home in waiting:
            for element, key, value in _attributes(part):
                if key in _LINKS and not value.startswith("data:"):
                    file, mark, id_ = unquote(value).partition("#")
                    element.set(key, f"#{local(file or home, id_)}" if mark else self._embedded(file))
                elif "url(" in value:
                    links = re.split(r"""url\(['"]?([^#)'"]*)#([^)'"]*)['"]?\)""", value)
                    parts = zip(links[1::3], links[2::3], links[3::3], strict=True)
                    element.set(
                        key, links[0] + "".join(f"url(#{local(f or home, i)}){r}" for f, i, r in parts)
                    )
        if len(borrowed):
            root.append(borrowed)

    def _embedded(self, image: str) -> str:
        """Only the module's own files are read."""
        data = self._read(image)
        kind = SVG if image.lower().endswith(".svg") else guess_type(image)[0]
        return f"data:{kind};base64,{b64encode(data).decode()}" if data else "#"


def _attributes(part: Element) -> Iterator[tuple[Element, str, str]]:
    return ((one, str(key), str(value)) for one in part.iter("{*}*") for key, value in one.items())


def _font_size(text: Element) -> float:
    found = re.search(
        r"font-size\s*:\s*(\d+\.?\d*)", f"{text.get('style')}; font-size: {text.get('font-size')}"
    )
    return float(found[1]) if found else 0


def _fall_back_on_our_font(root: Element) -> None:
    """The renderer leaves out text whose font it lacks."""
    root.set("font-family", root.get("font-family", "none"))
    for element, key, value in _attributes(root):
        if key == "font-family":
            element.set(key, f"{value}, {_OURS}")
        elif key == "style":
            element.set(key, _FAMILY.sub(rf"\1, {_OURS}", value))
    for sheet in root.iter("{*}style"):
        sheet.text = _FAMILY.sub(rf"\1, {_OURS}", sheet.text or "")


def rendered(svgs: Mapping[str, bytes], sizes: Mapping[str, tuple[int, int]]) -> dict[str, bytes]:
    """A PNG of each that can be drawn, in this computer's fonts as VASSAL would, or else in ours."""
    import typst

    images = [image for image in svgs if sizes[image][0] * sizes[image][1] <= render.MOST_PIXELS]
    if not images:
        return {}
    main = "#set page(margin: 0pt, fill: none)\n" + "".join(
        f"#page(width: {sizes[image][0]}pt, height: {sizes[image][1]}pt, "
        f'place(image("{index}.svg", width: 100%, height: 100%, fit: "stretch")))\n'
        for index, image in enumerate(images)
    )
    files = {"main.typ": main.encode(), **{f"{index}.svg": svgs[image] for index, image in enumerate(images)}}
    try:
        pngs = typst.compile(files, font_paths=[str(font.bundled_folder(font.NAME))], format="png", ppi=72)  # type: ignore
    except typst.TypstError:
        halves = (images[::2], images[1::2]) if len(images) > 1 else ()
        return {k: v for half in halves for k, v in rendered({one: svgs[one] for one in half}, sizes).items()}
    return dict(zip(images, pngs if isinstance(pngs, list) else [pngs], strict=True))
