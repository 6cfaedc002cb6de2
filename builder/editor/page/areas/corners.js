// Areas' corners. Neighbours share theirs, and move them together, so that no gap opens between them.

import { counted } from "../dom.js";
import { distance } from "../map/board.js";
import { view } from "../map/view.js";
import { save } from "../saving.js";
import { changed } from "../store.js";

/** In screen pixels. */
const REACH = 8;

export const areas = () => view.board.others.filter(({ kind }) => kind === "area");
export const pointAt = ([x, y]) => ({ x, y });
export const pathOf = (rings, closed = true) =>
  new Path2D(rings.filter((ring) => ring.length).map((ring) => `M${ring.flat().join(" ")}${closed ? "z" : ""}`).join(""));

const same = (one, other) => one[0] === other[0] && one[1] === other[1];

function nearest(things, far) {
  const best = things.reduce((found, thing) => (found && far(found) <= far(thing) ? found : thing), null);
  return best && far(best) * view.scale < REACH ? best : null;
}

export const cornerNear = (among, point, but = []) =>
  nearest(among.flatMap(({ rings }) => rings.flat()).filter((corner) => !but.includes(corner)), (corner) => distance(pointAt(corner), point));

export function edgeNear(area, { x, y }) {
  const edges = area.rings.flatMap((ring) => ring.map((corner, index) => [ring.at(index - 1), corner]));
  return nearest(edges, ([[x1, y1], [x2, y2]]) => {
    const [east, south] = [x2 - x1, y2 - y1];
    const along = Math.max(0, Math.min(1, ((x - x1) * east + (y - y1) * south) / (east ** 2 + south ** 2 || 1)));
    return Math.hypot(x1 + along * east - x, y1 + along * south - y);
  });
}

/** Another area's corner if one is near; never off the board. */
export function snapped(point, but = []) {
  const size = view.board.field ?? view.board.size;
  const free = [point.x, point.y].map((part, axis) => Number(Math.max(0, Math.min(part, size[axis])).toFixed(2)));
  return [...(cornerNear(areas(), point, but) ?? free)];
}

/** Every corner that lies on this one, with its area. */
export const sharing = (among, corner) =>
  new Map(among.flatMap((area) => area.rings.flat().filter((each) => same(each, corner)).map((each) => [each, area])));

/** Breaks an edge in every area that has it. Gives the new corners as `sharing` does. */
export function addCorner(among, [one, other], point) {
  const [made, at] = [Object.assign(new Map(), { isNew: true }), snapped(point)];
  for (const area of among) {
    for (const ring of area.rings) {
      const isEdge = (corner, index) => [[one, other], [other, one]].some(([a, b]) => same(ring.at(index - 1), a) && same(corner, b));
      const index = ring.findIndex(isEdge);
      if (index < 0) continue;
      ring.splice(index, 0, [...at]);
      made.set(ring[index], area);
    }
  }
  return made;
}

export function saveOutlines(changedAreas) {
  for (const area of changedAreas) area.path = pathOf(area.rings);
  const outlines = Object.fromEntries(changedAreas.map(({ id, rings }) => [id, structuredClone(rings)]));
  save({ do: "outline", outlines, label: `Reshape ${changedAreas.length > 1 ? counted(changedAreas.length, "area") : changedAreas[0].name}` });
  changed();
}
