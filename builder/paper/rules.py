"""A game's rules.md as pages: headings, paragraphs, lists, bold, italics and tables."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode as Node

from builder.art.drawing import Drawing
from builder.art.lettering import Type
from builder.art.tables import Block, Cell, Tables
from builder.paper.flow import Card, fitted
from builder.paper.pages import Paper
from wargame.game import Game
from wargame.text import read_text

LEADING = 1.32
INDENT = 6.0

Run = tuple[Type, str]


def rules_pages(game: Game, file: Path, paper: Paper, tables: Tables) -> list[Drawing]:
    tokens = MarkdownIt("commonmark", {"html": False}).enable("table").parse(read_text(file))

    def lay_out(each: Tables) -> Card:
        return [[block for node in Node(tokens).children for block in _blocks(node, each, 0)]]

    return fitted(game, lay_out, paper, tables._replace(size=tables.size * 1.15), "Rules")


def _blocks(node: Node, tables: Tables, indent: float, bullet: str = "") -> Iterator[Block]:
    space = Block(tables.size * 0.6)
    if node.type == "heading" and node.tag == "h1":
        yield from (tables.heading(_plain(node), scale=1.4), Block(space.height, keep=True))
    elif node.type == "heading":
        style = Type(tables.size * (1.3 if node.tag == "h2" else 1.1), "bold")
        yield space
        yield from (
            Block(each.height, each.markup, keep=True) for each in _lines(node, style, tables, indent)
        )
    elif node.type == "paragraph":
        yield from _lines(node, Type(tables.size), tables, indent, bullet)
        yield Block(space.height / (3 if indent else 1))
    elif node.type == "table":
        rows = (row for part in node.children for row in part.children)
        headings, *body = ([Cell(_plain(cell), anchor="start") for cell in row.children] for row in rows)
        yield from (*tables.table(headings, body, stretch=len(headings) - 1), space)
    elif node.type in ("bullet_list", "ordered_list"):
        for count, item in enumerate(node.children, int(node.attrs.get("start", 1))):
            mark = "•" if node.type == "bullet_list" else f"{count}."
            for index, child in enumerate(item.children):
                yield from _blocks(child, tables, indent + INDENT, "" if index else mark)
        yield space
    elif node.type in ("fence", "code_block"):
        yield from (tables.note(text) for text in node.content.splitlines())
    else:
        for child in node.children:
            yield from _blocks(child, tables, indent + INDENT)


def _runs(node: Node, style: Type) -> Iterator[Run]:
    if node.type in ("softbreak", "hardbreak"):
        yield style, " "
    elif node.type in ("text", "code_inline"):
        yield style, node.content
    style = style._replace(weight="bold") if node.type == "strong" else style
    for child in node.children:
        yield from _runs(child, style._replace(italic=True) if node.type == "em" else style)


def _plain(node: Node) -> str:
    return "".join(text for _, text in _runs(node, Type(1)))


def _lines(node: Node, style: Type, tables: Tables, indent: float, bullet: str = "") -> Iterator[Block]:
    space = style.width("a a") - style.width("aa")
    parts = [(face, part) for face, text in _runs(node, style) for part in re.findall(r"\s+|\S+", text)]
    words = [list(word) for blank, word in groupby(parts, lambda run: run[1].isspace()) if not blank]
    lines: list[list[Run]] = []
    used = room = tables.width - indent
    for word in words:
        width = sum(face.width(text) for face, text in word)
        if used + space + width > room:
            lines.append([])
            used = -space
        lines[-1] += [(word[0][0], " "), *word] if lines[-1] else word
        used += space + width
    for index, runs in enumerate(lines):
        markup, x = () if index else style.text(bullet, indent - 1.5, style.size, "end"), indent
        for face, together in groupby(runs, lambda run: run[0]):
            text = "".join(part for _, part in together)
            x += space * text.startswith(" ")
            markup += face.fitted(text, tables.width - x + 1).text(text, x, style.size)
            x += face.width(text)
        # Neither the first nor the last line of a paragraph stands alone on a page.
        yield Block(style.size * LEADING, markup, keep=len(lines) > 1 and index in (0, len(lines) - 2))
