"""Measuring proposals against a map whose terrain is known."""

import random
from io import BytesIO

import numpy as np
from PIL import Image

from builder.art.boards import Boards
from builder.art.workshop import Workshop
from builder.conventions.layout import MARGIN, BoardLayout
from builder.editor.proposals.board import BoardScan
from builder.editor.proposals.ground import propose_ground

EXAMPLES = 10


def drawn_map(game, board="map"):
    return Boards(game, Workshop()).on_screen(board).files["png"].result()


def scan_of(game, png, board="map", *, worn=False):
    """`worn` is as a poor scan: half the size, unevenly lit, grainy, a JPEG, and a little off its grid."""
    picture = Image.open(BytesIO(png)).convert("RGB")
    scale, slip = 1 / BoardLayout(game.world, game.world.boards[board]).scale, 0
    if worn:
        pixels = np.asarray(picture.reduce(2), np.float32)
        pixels *= np.linspace(0.9, 1.03, pixels.shape[1])[:, None]
        pixels += np.random.default_rng(0).normal(0, 5, pixels.shape)
        Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(saved := BytesIO(), "JPEG", quality=60)
        picture, scale, slip = Image.open(saved), 2 * scale, 0.03
    return BoardScan(
        game.world, board, lambda: (picture, (scale, 0, 0, scale, slip - MARGIN, -slip - MARGIN))
    )


def ground_trial(scan, truth, seed):
    """Ten hexes of each ground are examples, or half of a rare one's.

    For each other hex of `truth`, the most doubtful first: its ground, and whether that was proposed.
    """
    chance, index = random.Random(seed), {id_: number for number, id_ in enumerate(scan.hexes)}
    examples = {}
    for ground in sorted(set(truth.values())):
        hexes = [id_ for id_ in truth if truth[id_] == ground]
        examples |= {index[id_]: ground for id_ in chance.sample(hexes, min(EXAMPLES, (len(hexes) + 1) // 2))}
    proposed = propose_ground(scan.looks("ground"), examples)
    rest = sorted(
        (id_ for id_ in truth if index[id_] not in examples), key=lambda id_: proposed[index[id_]][1]
    )
    return [(truth[id_], proposed[index[id_]][0] == truth[id_]) for id_ in rest]
