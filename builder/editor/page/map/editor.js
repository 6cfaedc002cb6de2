// The Map tab: the tool and brush in hand, and what the pointer and the keys do with them.

import { $, counted, press } from "../dom.js";
import { toast } from "../notices.js";
import { hold } from "../saving.js";
import { changed } from "../store.js";
import { OFF_MAP, dab, has, isLine, likeness, reaches, saveStroke } from "./brushes.js";
import { showHexCard, summary } from "./facts.js";
import { drawData, drawRegions, drawUnpictured, outline } from "./layers.js";
import { brushesOf, showPalette } from "./palette.js";
import { answerBy, endReview, review, showProposing, showReview } from "./review.js";
import { follow, placesAt, sideAt } from "./strokes.js";
import { view } from "./view.js";

const TOOL_KEYS = { b: "paint", g: "fill", e: "erase" };
const MOVING = "Scroll to zoom; drag with the right button or Space to move.";
const HINTS = {
  ground: "Click or drag to paint.",
  "off-map": "Click or drag over hexes that are not in play. Paint ground to bring one back.",
  hexside: "Click a hexside, or drag from corner to corner. Shift erases.",
  route: "Drag from hex to hex. Shift erases.",
};

let tool = "look";
let chosen = null;
let inspected = "";
let stroke = null;
let peeking = false;
let shownBoard = "";

function brush() {
  if (chosen?.kind === "off-map") return OFF_MAP;
  return chosen && brushesOf(chosen.kind).find(({ id }) => id === chosen.id);
}

function choose({ kind, id }) {
  chosen = { kind, id };
  if (tool !== "fill" || isLine(chosen)) tool = "paint";
  if (review.brush && review.brush.id !== id && !(kind === "ground" && review.brush.kind === "ground")) review.brush = null;
  inspected = "";
  changed();
}

function take(next) {
  tool = next;
  if (tool !== "look") chosen ??= brushesOf("ground")[0];
  inspected = "";
  changed();
}

const size = () => Number($("brush-size").value);

function paint(things) {
  for (const thing of things) {
    if (stroke.things.has(thing) || !reaches(stroke.brush, thing)) continue;
    if (!stroke.on && !has(stroke.brush, thing)) continue;
    stroke.things.add(thing);
    dab(stroke.brush, thing, stroke.on);
    view.redraw();
  }
}

export const mapEditor = {
  focus: () => $("pointer").focus(),

  update() {
    if (shownBoard !== view.board.id) $("chips").checked = Boolean(view.board.picture?.artwork);
    shownBoard = view.board.id;
    const painting = tool !== "look" && brush();
    press($("tools"), tool);
    $("pointer").style.cursor = painting ? "crosshair" : "grab";
    $("brush-hexes").textContent = counted(1 + 3 * size() * (size() + 1), "hex", "hexes");
    $("hint").textContent = painting
      ? `${HINTS[painting.kind] ?? "Click or drag to paint. Shift erases."} ${MOVING}`
      : "Choose something on the left to paint it. Drag to move, scroll to zoom, click a hex to name it.";
    showPalette(view.board, painting || null, choose);
    showProposing(brush());
    showReview();
    showHexCard(view.board, review.thing ? "" : inspected, () => take(tool));
  },

  draw(context) {
    if (peeking) return;
    drawUnpictured(context, view);
    if (tool !== "look" && brush()?.kind === "region") drawRegions(context, view, brush().item);
    else if ($("chips").checked) drawData(context, view, review.thing);
  },

  drawPointer(context) {
    const { board, point } = view;
    const painting = tool !== "look" && brush();
    const under = !point ? [] : painting && isLine(painting) ? sideAt(board, point) : placesAt(board, point, painting && tool !== "fill" ? size() : 0);
    const path = new Path2D();
    for (const thing of [...(stroke && isLine(painting) ? [] : under), inspected]) {
      if (board.pair(thing)) board.traceLine(path, board.pair(thing), painting.kind);
      else if (board.places.has(thing)) board.trace(path, board.places.get(thing));
    }
    if (board.pair(review.thing)) {
      // A ring, which leaves what is asked about to be seen.
      const [one, other] = board.pair(review.thing);
      const [x, y] = [(one.x + other.x) / 2, (one.y + other.y) / 2];
      path.moveTo(x + 0.36, y);
      path.arc(x, y, 0.36, 0, 2 * Math.PI);
    } else if (board.places.has(review.thing)) board.trace(path, board.places.get(review.thing));
    outline(context, view, path);
    $("under").textContent = summary(point && board.placeAt(point));
  },

  down(point, { shiftKey }) {
    const painting = tool !== "look" && brush();
    if (!painting) return false;
    const on = !shiftKey && tool !== "erase";
    if (!on && ["ground", "off-map"].includes(painting.kind)) {
      toast("Every hex has some ground. Paint another over it, or choose what to erase on the left.");
      return false;
    }
    hold(true);
    stroke = { brush: painting, on, things: new Set(), passed: false };
    const hex = view.board.placeAt(point);
    if (tool === "fill" && !isLine(painting) && hex?.kind === "hex") {
      const like = likeness(painting, hex.id);
      paint(view.board.spread(hex, Infinity, ({ id }) => likeness(painting, id) === like).map(({ id }) => id));
    } else {
      stroke.next = follow(view.board, point, painting.kind, size());
      this.move(point);
    }
    return true;
  },

  move(point) {
    const things = stroke.next?.(point) ?? [];
    stroke.passed ||= things.length > 0;
    paint(things);
  },

  up(point) {
    if (isLine(stroke.brush) && !stroke.passed) paint(sideAt(view.board, point));
    if (stroke.things.size) saveStroke(stroke.brush, [...stroke.things], stroke.on);
    stroke = null;
    hold(false);
  },

  click(point) {
    inspected = tool === "look" ? (view.board.placeAt(point)?.id ?? "") : "";
    changed();
  },

  key(key) {
    const ground = /^[1-9]$/.test(key) && brushesOf("ground")[key - 1];
    if (stroke || answerBy(key)) return true;
    if (ground) choose(ground);
    else if (key in TOOL_KEYS) take(TOOL_KEYS[key]);
    else if (key === "escape") review.thing ? endReview() : take("look");
    else if (key === "h") peek(true);
    else return false;
    return true;
  },
};

function peek(on) {
  peeking = on;
  view.redraw();
}

$("tools").addEventListener("click", ({ target }) => target.value && take(target.value));
$("brush-size").addEventListener("input", () => changed());
$("chips").addEventListener("change", () => view.redraw());
addEventListener("keyup", ({ key }) => key.toLowerCase() === "h" && peek(false));
