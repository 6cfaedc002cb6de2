// Drawing a board's data over its picture. Shapes of one colour go in one path, which keeps a large map quick.

import { groundOf, store } from "../store.js";
import { colourOf } from "./colours.js";

const INK = "#1c2024";
export const HIGHLIGHT = "#ff2d87";
/** Screen pixels to a hex below which chips are plain squares, and above which they are lettered. */
const [TINY, LETTERED] = [20, 56];

class Paths extends Map {
  of(key) {
    if (!this.has(key)) this.set(key, new Path2D());
    return this.get(key);
  }
}

export function stroke(context, path, colour, width, dash = []) {
  Object.assign(context, { strokeStyle: colour, lineWidth: width, lineCap: dash.length ? "butt" : "round", lineJoin: "round" });
  context.setLineDash(dash);
  context.stroke(path);
}

export function fill(context, path, colour, opacity = 1) {
  Object.assign(context, { fillStyle: colour, globalAlpha: opacity });
  context.fill(path);
  context.globalAlpha = 1;
}

/** In screen pixels, since browsers letter badly at a fraction of a unit. */
export function letter(context, view, text, { x, y }, size, colour = INK, widest = undefined) {
  context.save();
  context.scale(1 / view.scale, 1 / view.scale);
  Object.assign(context, { font: `600 ${size}px system-ui`, textAlign: "center", textBaseline: "middle", fillStyle: colour });
  context.fillText(text, x * view.scale, y * view.scale, widest && widest * view.scale);
  context.restore();
}

export function outline(context, view, path) {
  stroke(context, path, "#fff", 5 / view.scale);
  stroke(context, path, HIGHLIGHT, 2.5 / view.scale);
}

export function drawBoxes(context, view) {
  for (const place of view.board.others.filter(({ kind }) => kind !== "area")) {
    const [[left, top], [right]] = place.rings[0];
    fill(context, place.path, "#f6f1e1");
    stroke(context, place.path, INK, 1 / view.scale);
    letter(context, view, place.name, { x: place.x, y: top + 0.25 }, view.scale * 0.28, INK, right - left - 0.1);
  }
}

const paintable = (view) => [...view.board.hexes, ...view.board.others.filter(({ kind }) => kind === "area")].filter((place) => view.sees(place));

/** Flat colours where there is no picture, or where ours is not yet drawn from the latest edit. */
export function drawUnpictured(context, view) {
  const pictured = view.picture?.levels.length ? view.picture : null;
  const [paths, fresh, off] = [new Paths(), [], new Path2D()];
  for (const place of paintable(view)) {
    const site = store.game.sites.get(place.id);
    const shown = pictured?.data.terrain.get(place.id);
    if (!site && (!pictured || pictured.artwork || shown !== undefined)) view.board.trace(off, place);
    if (site && !pictured?.artwork && shown !== site.terrain.join()) {
      view.board.trace(paths.of(store.terrain.get(groundOf(site))), place);
      fresh.push(place);
    }
  }
  fill(context, off, "#222d35", 0.65);
  for (const [terrain, path] of paths) {
    fill(context, path, colourOf(terrain));
    if (view.scale > TINY) stroke(context, path, "#0004", 1 / view.scale);
  }
  if (pictured?.artwork) return;
  drawFeatures(context, fresh);
  for (const [id, there] of store.game.lines) {
    const shown = pictured?.data.lines.get(id) ?? new Set();
    const erased = new Path2D();
    for (const name of shown) {
      const pair = !there.has(name) && view.board.pair(name);
      if (pair) view.board.traceLine(erased, pair, store.terrain.get(id).kind);
    }
    stroke(context, erased, "#ebe6c3e0", 0.16);
    drawLine(context, view, store.terrain.get(id), [...there].filter(([name]) => !shown.has(name)));
  }
}

/** A chip in each hex, small enough to compare with the picture round it. An unconfirmed one has a white rim. */
export function drawData(context, view, hidden) {
  for (const [id, there] of store.game.lines) {
    drawLine(context, view, store.terrain.get(id), [...there].filter(([name]) => name !== hidden));
  }
  const places = paintable(view).filter(({ id }) => store.game.sites.has(id) && id !== hidden);
  const [confirmed, proposed] = [new Paths(), new Paths()];
  const lettered = [];
  for (const place of places) {
    const site = store.game.sites.get(place.id);
    const ground = store.terrain.get(groundOf(site));
    if (!ground || ground.id === store.game.blank) continue;
    const path = (site.unconfirmed ? proposed : confirmed).of(ground);
    if (view.scale < TINY) path.rect(place.x - 0.24, place.y - 0.24, 0.48, 0.48);
    else view.board.trace(path, { x: place.x, y: place.y }, site.unconfirmed ? 0.3 : 0.38);
    if (view.scale > LETTERED) lettered.push([place, initials(ground.name)]);
  }
  for (const [paths, rim] of [[proposed, "#fff"], [confirmed, INK]]) {
    for (const [ground, path] of paths) {
      fill(context, path, colourOf(ground));
      if (view.scale >= TINY || rim === INK) stroke(context, path, rim, Math.min(1.5 / view.scale, 0.08));
    }
  }
  for (const [place, text] of lettered) letter(context, view, text, place, Math.min(view.scale * 0.16, 22));
  drawFeatures(context, places);
}

function initials(name) {
  const words = name.split(/[\s-]+/).filter(Boolean).map((word) => [...word]);
  return (words.length > 1 ? [words[0][0], words[1][0]] : (words[0] ?? []).slice(0, 2)).join("");
}

function drawFeatures(context, places) {
  const paths = new Paths();
  for (const { id, x, y } of places) {
    const terrain = store.game.sites.get(id).terrain.map((each) => store.terrain.get(each));
    terrain.filter((each) => each?.kind === "feature").forEach((feature, index, all) => {
      const across = x + (index - (all.length - 1) / 2) * 0.22;
      paths.of(feature).moveTo(across + 0.1, y - 0.3);
      paths.of(feature).arc(across, y - 0.3, 0.1, 0, 2 * Math.PI);
    });
  }
  for (const [feature, path] of paths) {
    stroke(context, path, INK, 0.05);
    fill(context, path, colourOf(feature));
  }
}

function drawLine(context, view, terrain, entries) {
  const paths = new Paths();
  for (const [name, unconfirmed] of entries) {
    const pair = view.board.pair(name);
    if (pair && view.sees(pair[0])) view.board.traceLine(paths.of(unconfirmed), pair, terrain.kind);
  }
  const width = Math.max(Math.min(0.07, 5 / view.scale), 1.5 / view.scale);
  for (const [unconfirmed, path] of paths) {
    const dash = unconfirmed && view.scale > TINY ? [0.13, 0.07] : [];
    if (view.scale > TINY) stroke(context, path, INK, width + 2.5 / view.scale, dash);
    stroke(context, path, colourOf(terrain), width, dash);
  }
}

/** The region that is being painted, and faintly the other countries. */
export function drawRegions(context, view, chosen) {
  const paths = new Paths();
  for (const place of paintable(view)) {
    const regions = (store.game.sites.get(place.id)?.regions ?? []).map((id) => store.regions.get(id));
    const region = regions.includes(chosen) ? chosen : regions.find((each) => each?.kind === "country");
    if (region) view.board.trace(paths.of(region), place);
  }
  for (const [region, path] of paths) fill(context, path, colourOf(region), region === chosen ? 0.55 : 0.2);
  if (paths.has(chosen) && view.scale > TINY) stroke(context, paths.get(chosen), "#0008", 1 / view.scale);
}
