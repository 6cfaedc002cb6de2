// Following the pointer: which hexes, hexsides or steps of a route a drag passes over.

import { between, distance } from "./board.js";

const STEP = 0.08;
/** How near the pointer must come to a corner or a centre, so that a shaky hand picks up nothing else. */
const [CORNER, CENTRE] = [0.27, 0.43];

/** The hexside nearest a point. */
export function sideAt(board, point) {
  const [one, other] = board.nearest(point);
  return other && distance(other, point) < 1 ? [between(one, other)] : [];
}

export function placesAt(board, point, size) {
  const place = board.placeAt(point);
  if (place?.kind === "hex") return board.spread(place, size).map(({ id }) => id);
  return place?.kind === "area" ? [place.id] : [];
}

/** Gives a function that takes each new point of a drag, and returns what was passed on the way to it. */
export function follow(board, start, kind, size) {
  const at = { hexside: alongSides, route: acrossSides }[kind]?.(board) ?? ((point) => placesAt(board, point, size));
  let last = start;
  return (point) => {
    const steps = Math.ceil(distance(last, point) / STEP) || 1;
    const from = last;
    last = point;
    return Array.from({ length: steps + 1 }, (_, step) =>
      at({ x: from.x + ((point.x - from.x) * step) / steps, y: from.y + ((point.y - from.y) * step) / steps }),
    ).flat();
  };
}

/** From corner to corner. A corner is the three hexes that meet there. */
function alongSides(board) {
  let last = null;
  return (point) => {
    const hexes = board.nearest(point).slice(0, 3);
    if (hexes.length < 3) return [];
    const mean = (axis) => hexes.reduce((sum, hex) => sum + hex[axis], 0) / 3;
    if (distance(point, { x: mean("x"), y: mean("y") }) > CORNER) return [];
    const shared = hexes.filter((hex) => last?.includes(hex));
    last = hexes;
    return shared.length === 2 ? [between(...shared)] : [];
  };
}

function acrossSides(board) {
  let last = null;
  return (point) => {
    const hex = board.hexAt(point);
    if (!hex || hex === last || (last && distance(hex, point) > CENTRE)) return [];
    const from = last;
    last = hex;
    if (!from) return [];
    if (board.neighbours(hex).includes(from)) return [between(from, hex)];
    // The pointer slipped between two hexes, and either will do.
    const via = board.nearest({ x: (hex.x + from.x) / 2, y: (hex.y + from.y) / 2 })[0];
    return via && [hex, from].every((end) => board.neighbours(via).includes(end)) ? [between(from, via), between(via, hex)] : [];
  };
}
