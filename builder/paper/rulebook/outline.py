"""rules.md as plain data for the typesetter, with its sections and cases numbered."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import dropwhile
from typing import Any
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode as Node

from builder.art.shaping import reads_backwards

Part = dict[str, Any]
"""A block or a stretch of words. Its `is` says which; rulebook.typ has the kinds."""
Words = list[Part | str]

_NUMBER = r"\d+(?:\.\d+)*[a-z]?"
_TYPED = re.compile(rf"(?:\[({_NUMBER})\]|(\d+(?:\.\d+)+[a-z]?)\.?|(\d+)[.)])(?:\s+|$)")
_BARE = re.compile(r"(\d+)\s+")
_CITED = re.compile(rf"(?<=[\[(])({_NUMBER})(?=[\])])")
_ASIDE = re.compile(r"(\w+(['’]s)? )?(note|example|exception|important|reminder|tip)s?\b", re.IGNORECASE)
_LINKED = ("http://", "https://", "mailto:")
_STYLES = ("strong", "em", "s")


@dataclass(frozen=True)
class Picture:
    """`![caption](source "hints")`."""

    source: str
    caption: str
    hints: tuple[str, ...]
    line: int
    in_text: bool


@dataclass
class Outline:
    title: str = ""
    blocks: list[Part] = field(default_factory=list)
    contents: list[Part] = field(default_factory=list)
    words: int = 0
    warnings: list[tuple[int, str]] = field(default_factory=list)
    """Each with its line."""


def read_outline(text: str, draw: Callable[[Picture], list[Part]]) -> Outline:
    parser = MarkdownIt("commonmark", {"html": False, "typographer": True})
    nodes = Node(parser.enable(["table", "strikethrough", "smartquotes"]).parse(_tidied(text))).children
    return _Reader(nodes, draw).read()


def _tidied(text: str) -> str:
    """Without comments, and with a plain space after a heading's or an item's sign, as pasted text may lack."""
    text = re.sub(r"(?m)^(#+|[-*+>]|\d+\.)\u00a0", r"\1 ", text)
    return re.sub(r"(?ms)^<!--.*?-->", lambda comment: "\n" * comment[0].count("\n"), text)


@dataclass
class _Rule:
    """A heading, or a case: a paragraph that starts with a number or with bold words."""

    label: str
    level: int
    number: str
    title: str


class _Reader:
    def __init__(self, nodes: list[Node], draw: Callable[[Picture], list[Part]]) -> None:
        self.outline, self.draw, self.line = Outline(), draw, 1
        tops = [node for node in nodes if node.tag == "h1"]
        if nodes and tops == nodes[:1]:
            self.outline.title, nodes = _plain(nodes[0]), nodes[1:]
        self.nodes = nodes
        self.rules = _numbered(nodes)
        self.targets: dict[str, _Rule] = {}
        for rule in reversed(self.rules.values()):
            self.targets |= dict.fromkeys(filter(None, (_slug(rule.title), _short(rule.number))), rule)
            self.targets[_slug(rule.number.replace(".", "") + " " + rule.title)] = rule

    def read(self) -> Outline:
        self.outline.blocks = self._blocks(self.nodes)
        headed = any(node.type == "heading" for node in self.rules)
        self.outline.contents = [
            vars(rule)
            for node, rule in self.rules.items()
            if rule.title and rule.level <= 2 and (node.type == "heading" or not headed)
        ]
        return self.outline

    def _blocks(self, nodes: list[Node]) -> list[Part]:
        return [block for node in nodes for block in self._block(node)]

    def _block(self, node: Node) -> Iterator[Part]:
        self.line = node.map[0] + 1 if node.map else self.line
        rule = self.rules.get(node)
        if node.type == "heading":
            yield {"is": "heading", **vars(rule or _Rule("", 3, "", _plain(node)))}
        elif node.type == "paragraph":
            direction = {"rtl": True} if reads_backwards(_plain(node)) else {}
            yield from (part | direction for part in self._paragraph(node.children[0].children, rule))
        elif node.type in ("bullet_list", "ordered_list"):
            start = int(node.attrs.get("start", 1)) if node.type == "ordered_list" else None
            yield {"is": "list", "start": start, "items": [self._blocks(li.children) for li in node.children]}
        elif node.type == "table":
            rows = [row.children for part in node.children for row in part.children]
            aligns = [str(cell.attrs.get("style", "left")).rpartition(":")[2] for cell in rows[0]]
            cells = [[self._words(cell.children) for cell in row] for row in rows]
            yield {"is": "table", "rows": cells, "aligns": aligns}
        elif node.type == "blockquote":
            yield {"is": "note", "blocks": self._blocks(node.children)}
        elif node.type in ("fence", "code_block"):
            yield {"is": "verbatim", "lines": node.content.splitlines()}
        elif node.type == "hr":
            yield {"is": "rule"}

    def _paragraph(self, nodes: list[Node], rule: _Rule | None) -> Iterator[Part]:
        nodes = [node for node in nodes if node.type != "text" or node.content]
        if all(node.type in ("image", "softbreak") for node in nodes):
            for node in nodes:
                yield from self.draw(self._picture(node, in_text=False)) if node.type == "image" else ()
        elif not rule:
            yield {"is": "paragraph", "words": self._words(nodes)}
        else:
            first, lead = nodes[0], ""
            if first.type == "strong":
                lead, words = _split(_plain(first))[1], self._words(nodes[1:])
            else:
                words = [*self._text(_split(first.content)[1]), *self._words(nodes[1:])]
            yield {"is": "case", **vars(rule), "lead": lead, "words": words}

    def _words(self, nodes: list[Node]) -> Words:
        return [word for node in nodes for word in self._word(node)]

    def _word(self, node: Node) -> Words:
        match node.type:
            case "text":
                return self._text(node.content)
            case "softbreak":
                return [" "]
            case "hardbreak":
                return [{"is": "break"}]
            case "code_inline":
                return [{"is": "code", "words": [node.content]}]
            case "image":
                return list(self.draw(self._picture(node, in_text=True)))
            case "link":
                return self._link(str(node.attrs["href"]), self._words(node.children))
            case style if style in _STYLES:
                return [{"is": style, "words": self._words(node.children)}]
        return self._words(node.children)

    def _text(self, text: str) -> Words:
        """A rule's number in brackets becomes a link."""
        self.outline.words += len(text.split())
        return [
            {"is": "see", "label": rule.label, "words": [piece]}
            if index % 2 and (rule := self.targets.get(_short(piece))) and "." in piece
            else piece
            for index, piece in enumerate(_CITED.split(text))
        ]

    def _link(self, address: str, words: Words) -> Words:
        if address.lower().startswith(_LINKED):
            return [{"is": "link", "address": address, "words": words}]
        if not address.startswith("#"):
            return words
        name = unquote(address[1:])
        rule = self.targets.get(_short(name)) or self.targets.get(_slug(name))
        if not rule:
            self.outline.warnings.append((self.line, f"no heading or case is called '{name}'"))
            return words
        cited = [f" ({rule.number})"] * bool(rule.number) if words else [rule.number or rule.title]
        return [{"is": "see", "label": rule.label, "words": [*words, *cited]}]

    def _picture(self, node: Node, in_text: bool) -> Picture:
        hints = tuple(re.findall(r"\w+", str(node.attrs.get("title", "")).lower()))
        return Picture(unquote(str(node.attrs["src"])), _plain(node), hints, self.line, in_text)


def _numbered(nodes: list[Node]) -> dict[Node, _Rule]:
    """Rulings cite the designer's own numbers, so if any are typed then none are added."""
    ranks = sorted({node.tag for node in nodes if node.type == "heading"})
    rules: dict[Node, _Rule] = {}
    level = 0
    for node in nodes:
        label = f"rule-{len(rules)}"
        if node.type == "heading":
            level = ranks.index(node.tag) + 1
            rules[node] = _Rule(label, level, *_split(_plain(node), bare=True))
        elif node.type == "paragraph" and (case := _case(node)):
            rules[node] = _Rule(label, level + 1, *case)
    if not any(rule.number for rule in rules.values()):
        counts: list[int] = []
        # Bold words before the first heading, such as "Players:", are no case.
        rules = dict(dropwhile(lambda entry: bool(ranks) and entry[0].type != "heading", rules.items()))
        for rule in rules.values():
            rule.level = min(rule.level, len(counts) + 1)
            counts = [*counts, 0][: rule.level]
            counts[-1] += 1
            rule.number = ".".join(map(str, counts)) + ".0" * (len(counts) == 1)
    return rules


def _case(paragraph: Node) -> tuple[str, str] | None:
    """Its number and title."""
    first = next((node for node in paragraph.children[0].children if node.content or node.children), None)
    if first is None or first.type not in ("strong", "text"):
        return None
    number, title = _split(_plain(first))
    if first.type == "text":
        # "1.5 hexes is ..." starts a sentence, not a case.
        return (number, "") if number and not title[:1].islower() else None
    is_title = title.endswith((".", ":")) and not _ASIDE.match(title)
    return (number, title.rstrip(".:")) if number or is_title else None


def _split(text: str, bare: bool = False) -> tuple[str, str]:
    """A typed number, and what follows it. A heading may start with a `bare` figure, if that is no year."""
    found = _TYPED.match(text) or (_BARE.match(text) if bare else None)
    number = next(filter(None, found.groups())) if found else ""
    if not found or (number.isdecimal() and len(number) > 2):
        return "", text
    return number, text[found.end() :]


def _short(number: str) -> str:
    return number.removesuffix(".0")


def _slug(title: str) -> str:
    return "-".join(re.findall(r"\w+", title.lower().replace("’", "").replace("'", "")))


def _plain(node: Node) -> str:
    if node.type in ("softbreak", "hardbreak"):
        return " "
    return "".join(map(_plain, node.children)) if node.children else node.content
