// The window on a board, which the map, area and set-up editors share: zooming, panning and drawing when asked.

import { $, offer } from "../dom.js";
import { toast } from "../notices.js";
import { changed, store } from "../store.js";
import { Board } from "./board.js";
import { drawBoxes } from "./layers.js";
import { drawPicture, pictureOf, snapshot } from "./picture.js";

const CLOSEST = 320;
const BUTTONS = 44; // The height of those along the foot.
const ARROWS = { arrowleft: [1, 0], arrowright: [-1, 0], arrowup: [0, 1], arrowdown: [0, -1] };
const surface = $("pointer");
const due = new Set();
let spaceHeld = false;

export const view = {
  board: null,
  picture: null,
  /** Has draw, drawPointer, down (true if it takes the drag), move, up and click. */
  editor: null,
  /** Where the pointer is on the board. */
  point: null,
  /** Screen pixels to a hex width, and the screen position of the board's origin. */
  scale: 1,
  left: 0,
  top: 0,

  update(fresh) {
    if (fresh) {
      offer($("board"), store.game.boards, this.board?.id);
      $("board").hidden = store.game.boards.length < 2;
      const data = snapshot();
      for (const board of store.game.boards) board.data = data;
    }
    const wanted = store.game.boards.find(({ id }) => id === $("board").value);
    const other = wanted.id !== this.board?.id;
    if (fresh || other) this.board = new Board(wanted);
    if (other) this.fit();
    this.redraw();
  },

  redraw(...canvases) {
    if (!due.size) requestAnimationFrame(draw);
    for (const id of canvases.length ? canvases : ["map", "pointer"]) due.add(id);
  },

  fit() {
    const [width, height] = (store.tab !== "setup" && this.board.field) || this.board.size;
    this.scale = Math.max(Math.min(surface.clientWidth / (width + 1), (surface.clientHeight - BUTTONS) / (height + 1)), 1);
    this.centreOn({ x: width / 2, y: height / 2 + BUTTONS / 2 / this.scale });
  },

  centreOn({ x, y }, atLeast = 0) {
    this.scale = Math.max(this.scale, atLeast);
    this.left = surface.clientWidth / 2 - x * this.scale;
    this.top = surface.clientHeight / 2 - y * this.scale;
    this.redraw();
  },

  zoom(times, x = surface.clientWidth / 2, y = surface.clientHeight / 2) {
    const furthest = Math.min(surface.clientWidth, surface.clientHeight) / Math.max(...this.board.size) / 2;
    const by = Math.min(Math.max(this.scale * times, furthest), CLOSEST) / this.scale;
    this.scale *= by;
    this.pan((x - this.left) * (1 - by), (y - this.top) * (1 - by));
  },

  pan(across, down) {
    this.left += across;
    this.top += down;
    this.redraw();
  },

  pointOf({ clientX, clientY }) {
    const { left, top } = surface.getBoundingClientRect();
    return { x: (clientX - left - this.left) / this.scale, y: (clientY - top - this.top) / this.scale };
  },

  sees({ x, y, rings }) {
    const [across, down, margin] = [x * this.scale + this.left, y * this.scale + this.top, this.scale];
    return rings || (across > -margin && down > -margin && across < this.width + margin && down < this.height + margin);
  },

  key(key) {
    if (key in ARROWS) this.pan(...ARROWS[key].map((way) => way * 120));
    else if (["+", "=", "-"].includes(key)) this.zoom(key === "-" ? 1 / 1.5 : 1.5);
    else if (key === " ") spaceHeld = true;
    else return false;
    return true;
  },
};

function draw() {
  const canvases = [...due];
  due.clear();
  if (!view.board || store.tab === "counters") return;
  [view.width, view.height] = [surface.clientWidth, surface.clientHeight];
  view.picture = pictureOf(view.board, () => view.redraw());
  $("board-view").dataset.picture = view.picture?.address === view.board.picture?.address ? "current" : "coming";
  for (const id of canvases) {
    const context = cleared($(id));
    if (id === "pointer") {
      view.editor.drawPointer(context);
      continue;
    }
    const drawn = view.picture?.levels.length;
    if (drawn) drawPicture(context, view.board, view.picture, view.scale * devicePixelRatio);
    if (!drawn || view.picture.artwork) drawBoxes(context, view);
    view.editor.draw(context);
  }
}

function cleared(canvas) {
  const [width, height] = [view.width, view.height].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  context.resetTransform();
  context.clearRect(0, 0, width, height);
  context.setTransform(...[view.scale, 0, 0, view.scale, view.left, view.top].map((part) => part * devicePixelRatio));
  return context;
}

let drag = null;

surface.addEventListener("pointerdown", (event) => {
  if (!view.board || drag) return;
  surface.focus();
  surface.setPointerCapture(event.pointerId);
  view.point = view.pointOf(event);
  const mine = event.button === 0 && !spaceHeld;
  drag = { edits: mine && view.editor.down(view.point, event), mine, last: event, travelled: 0 };
});

surface.addEventListener("pointermove", (event) => {
  if (!view.board) return;
  if (drag && !drag.edits) {
    const [across, down] = [event.clientX - drag.last.clientX, event.clientY - drag.last.clientY];
    view.pan(across, down);
    drag.travelled += Math.hypot(across, down);
    drag.last = event;
  }
  view.point = view.pointOf(event);
  if (drag?.edits) view.editor.move(view.point, event);
  view.redraw("pointer");
});

surface.addEventListener("lostpointercapture", (event) => {
  const ended = drag;
  drag = null;
  if (ended?.edits) view.editor.up(view.point, event);
  else if (ended?.mine && ended.travelled < 4) view.editor.click(view.point);
});

surface.addEventListener("pointerleave", () => {
  if (!drag) view.point = null;
  view.redraw("pointer");
});

surface.addEventListener("wheel", (event) => {
  event.preventDefault();
  // A pinch on a touchpad comes as a small turn with Ctrl held.
  const turn = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 4 : 1);
  if (view.board) view.zoom(Math.exp(-Math.max(-200, Math.min(200, turn)) / 500), event.offsetX, event.offsetY);
}, { passive: false });

$("go-to").addEventListener("keydown", ({ key, target }) => {
  const wanted = target.value.trim().toLowerCase();
  if (key !== "Enter" || !wanted) return;
  const isIt = ({ id }) => [id, store.game.sites.get(id)?.name].some((name) => name?.toLowerCase() === wanted);
  const place = [...view.board.places.values()].find(isIt);
  if (!place) return toast(`${view.board.name} has no hex called ${target.value}.`);
  view.centreOn(place, 80);
  view.point = place;
  target.value = "";
  surface.focus();
});

surface.addEventListener("contextmenu", (event) => event.preventDefault());
addEventListener("keyup", ({ key }) => (spaceHeld &&= key !== " "));
addEventListener("blur", () => (spaceHeld = false));
$("zoom-in").addEventListener("click", () => view.zoom(1.5));
$("zoom-out").addEventListener("click", () => view.zoom(1 / 1.5));
$("zoom-fit").addEventListener("click", () => view.fit());
$("board").addEventListener("change", () => changed());
new ResizeObserver(() => view.redraw()).observe(surface);
