"""Where roads and railways run: how they curve and join, and where their bridges are."""

import math
from itertools import count, pairwise

import numpy as np

from builder.art.map import paths
from builder.art.map.paths import HEX, Array
from builder.art.map.plan import Box, Plan
from builder.art.map.rivers import winding
from builder.art.map.ways import bridge, ways
from builder.art.svg import Markup
from builder.art.themes import Style
from wargame.places import Place
from wargame.world import Pair, pair

_SAMPLES = 12
_STRAY = 0.15 * HEX
"""How far from a hex's centre a road may pass: near enough that it crosses each hexside well inside it."""
_LANE = 12.0

_T = (np.arange(_SAMPLES) / _SAMPLES)[:, None]
_HERMITE = (2 * _T**3 - 3 * _T**2 + 1, _T**3 - 2 * _T**2 + _T, 3 * _T**2 - 2 * _T**3, _T**3 - _T**2)


class Routes:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        links: dict[Style, dict[Pair, tuple[Place, Place]]] = {}
        for route in plan.world.routes:
            for ends in pairwise(route.places):
                if ends[0] in plan.centres and ends[1] in plan.centres and ends[0] != ends[1]:
                    links.setdefault(plan.styles[route.terrain][0], {})[pair(*ends)] = ends
        self._hubs = self._relaxed([ends for found in links.values() for ends in found.values()])
        self._lanes: dict[Pair, list[tuple[Place, Array, int]]] = {}
        self._crossings: dict[Pair, list[tuple[Style, Array]]] = {}
        self.lines: dict[Style, list[Array]] = {}
        for style in sorted(links, key=lambda style: -style.order):
            self.lines[style] = [self._curve(style, run) for run in self._runs(list(links[style].values()))]

        self.bridges: list[Box] = []
        self.markup = ways(dict(reversed(self.lines.items())), self._bridges())

    def _relaxed(self, links: list[tuple[Place, Place]]) -> dict[Place, complex]:
        """Where routes meet in each place: off centre, to ease their bends, unless a town is there."""
        joins: dict[Place, dict[Place, None]] = {}
        for one, other in links:
            joins.setdefault(one, {})[other] = None
            joins.setdefault(other, {})[one] = None
        centres = {place: complex(*self.plan.centres[place]) for place in joins}
        hubs = dict(centres)
        self._junctions = {place for place, others in joins.items() if len(others) > 1}
        for place, others in joins.items():
            if (
                place.hex
                and len(others) > 1
                and not any(s.kind == "feature" and s.shape != "anchor" for s in self.plan.looks[place])
            ):
                centre = centres[place]
                pull = (sum(centres[other] for other in others) / len(others) - centre) * 0.36
                pull += complex(paths.chance(*place.hex, 1), paths.chance(*place.hex, 2)) * 8
                hubs[place] = centre + pull * min(1, _STRAY / (abs(pull) or 1))
        return hubs

    def _runs(self, links: list[tuple[Place, Place]]) -> list[list[Place]]:
        """Lines that go straight on through junctions, so that a side road joins a through road."""
        spokes: dict[Place, list[Place]] = {}
        for one, other in links:
            spokes.setdefault(one, []).append(other)
            spokes.setdefault(other, []).append(one)
        strands: dict[tuple[Place, Place], int] = {}
        for place, others in spokes.items():
            heading = {other: self._hubs[other] - self._hubs[place] for other in others}
            turns = [
                ((heading[a] / heading[b]).real / abs(heading[a] / heading[b]), a.id, b.id, a, b)
                for index, a in enumerate(others)
                for b in others[:index]
                if heading[a] and heading[b]
            ]
            for strand, (bend, _, _, a, b) in enumerate(sorted(turns)):
                if (bend < 0 or len(others) == 2) and (place, a) not in strands and (place, b) not in strands:
                    strands[place, a] = strands[place, b] = strand
            for index, other in enumerate(others, 1):
                strands.setdefault((place, other), -index)
        split = (((a, strands[a, b]), (b, strands[b, a])) for a, b in links)
        return [[place for place, _ in chain] for chain in paths.chains(split)]

    def _curve(self, style: Style, run: list[Place]) -> Array:
        hubs = np.array([(self._hubs[place].real, self._hubs[place].imag) for place in run])
        keys = [pair(*ends) for ends in pairwise(run)]

        headings = np.gradient(hubs, axis=0)
        parts = (hubs[:-1], headings[:-1], hubs[1:], headings[1:])
        line = sum(part[:, None] * weight for part, weight in zip(parts, _HERMITE, strict=True))
        line = np.vstack((np.reshape(line, (-1, 2)), hubs[-1]))
        if style.shape == "band":
            line = paths.rounded(
                winding(np.vstack((*self._mouth(run[0]), hubs, *self._mouth(run[-1]))), 5), 2
            )
        else:
            sway = [paths.chance(*hub, 3) * 2.6 for hub in hubs[1:].tolist()]
            line[:-1] += paths.normals(line)[:-1] * np.outer(sway, np.sin(2 * np.pi * _T)).reshape(-1, 1)
            self._keep_apart(line, run, keys)
        for index, key in enumerate(keys):
            if key in self.plan.world.hexsides and style.shape != "band":
                piece = line[index * _SAMPLES : (index + 1) * _SAMPLES + 1]
                self._crossings.setdefault(key, []).append((style, piece))
        return np.vstack((*self._exit(run[0], run[1]), line, *self._exit(run[-1], run[-2])))

    def _keep_apart(self, line: Array, run: list[Place], keys: list[Pair]) -> None:
        """Where a route shares its way with an earlier one, move it to run alongside."""
        shift, lane = np.zeros_like(line), 0
        for index, key in enumerate(keys):
            part = slice(index * _SAMPLES, (index + 1) * _SAMPLES + 1)
            lanes = self._lanes.setdefault(key, [])
            if not lanes:
                lanes.append((run[index], line[part].copy(), lane := 0))
                continue
            start, first, _ = lanes[0]
            facing = 1 if start == run[index] else -1
            first = first[::facing]
            across = paths.normals(first)
            side = lane or (1 if ((line[part] - first) * across).sum() >= 0 else -1)
            taken = {facing * other for _, _, other in lanes}
            lane = next(one for far in count(1) for one in (far * side, -far * side) if one not in taken)
            lanes.append((start, first, facing * lane))
            shift[part] = first + across * _LANE * lane - line[part]
            lane = 1 if lane > 0 else -1
        if shift.any():
            shift[[0, -1]] = 0
            for _ in range(8):
                shift[1:-1] = (shift[:-2] + shift[1:-1] + shift[2:]) / 3
            line += shift

    def _mouth(self, end: Place) -> list[Array]:
        """A waterway that ends on the coast reaches the sea."""
        plan = self.plan
        centre = np.array(plan.centres[end])
        sea = [np.array(plan.centres[place]) for place in plan.world.neighbours(end) if place in plan.wet]
        if not (sea and end.hex) or end in plan.wet or end in self._junctions:
            return []
        return [centre + (sea[len(sea) // 2] - centre) * 0.55]

    def _exit(self, end: Place, before: Place) -> list[Array]:
        """A route that stops in open country at the map's edge is drawn on, off the map."""
        plan = self.plan
        if (
            not (end.hex and before.hex)
            or end.hex.opposite(before.hex) in plan.hexes
            or end in self._junctions
        ):
            return []
        if any(style.kind == "feature" for style in plan.looks[end]):
            return []
        onward = self._hubs[end] + (self._hubs[end] - self._hubs[before]) * 1.2
        return [] if plan.hex_under(onward.real, onward.imag) else [np.array([onward.real, onward.imag])]

    def _bridges(self) -> Markup:
        """Where the data says; in a game that has no bridge terrain, wherever a route crosses water."""
        plan = self.plan
        spans = {
            ends: style.width
            for style, pairs in plan.hexsides.items()
            if style.shape in ("river", "canal", "strait")
            for ends in pairs
        }
        bridges = {ends: s for s, pairs in plan.hexsides.items() if s.shape == "bridge" for ends in pairs}
        if not any(style.shape == "bridge" for styles in plan.styles.values() for style in styles):
            bridges = {ends: plan.theme.styles["bridge"] for ends in spans if pair(*ends) in self._crossings}
        markup: Markup = ()
        for ends, style in bridges.items():
            one, other = (np.array(plan.centres[place]) for place in ends)
            straight = [(plan.theme.styles["road"], np.array([one, other]))]
            for way, piece in self._crossings.get(pair(*ends), straight):
                beyond = (piece - (one + other) / 2) @ (other - one)
                at = int(np.argmax(beyond[:-1] * beyond[1:] <= 0))
                step = piece[at + 1] - piece[at]
                x, y = piece[at] + step * beyond[at] / ((beyond[at] - beyond[at + 1]) or 1)
                angle = math.degrees(math.atan2(step[1], step[0]))
                self.bridges.append(Box.around(x, y, 20, 20))
                markup += bridge(x, y, angle, spans.get(ends, 6), way.width, style)
        return markup
