// The map: boards, pieces, marks and clicks. It knows nothing of logs or rules, so any panel can use it.

import { byId, draw, element, onKeys } from "../dom.js";
import { Camera } from "./camera.js";
import { boxAround, holds } from "./geometry.js";
import { drawMarks } from "./marks.js";
import { PieceLayer } from "./pieces.js";

// A hex's width on the screen: the most when looking at something, and the least when following the play.
const CLOSE_HEX = 90;
const LEGIBLE_HEX = 44;

export class MapView {
  /** @type {(click: MapClick) => void} */
  onClick = () => {};
  /** @type {Map<number, Piece>} By number, in the order that they were put down. */
  pieces = new Map();
  /** @type {Map<number, string>} */
  #lit = new Map();
  /** @type {Mark[]} */
  #marks = [];
  /** @type {string[]} */
  #subject = [];
  /** @type {Map<string, string>} */
  #addresses = new Map();
  #index = -1;
  #pictures;
  #layers;
  #pieceLayer;
  #chooser = byId("boards", HTMLSelectElement);

  /**
   * @param {Atlas} atlas
   * @param {Record<string, string>} pictures SVG, by name.
   */
  constructor(atlas, pictures) {
    this.atlas = atlas;
    this.#pictures = pictures;
    const [under, pieces, over] = ["under", "pieces", "over"].map((id) => draw("g", { id }, byId("overlay")));
    this.#layers = { under, over };
    this.#pieceLayer = new PieceLayer(pieces, (name) => this.pictureOf(name));
    this.camera = new Camera(byId("view"), byId("board"), (point) => this.#clicked(point));
    this.#chooser.append(...atlas.boards.map((board) => new Option(board.name)));
    this.#chooser.hidden = atlas.boards.length < 2;
    this.#chooser.onchange = () => this.showBoard(this.#chooser.selectedIndex);
    const [closer, farther, fit] = [
      () => this.camera.zoomBy(1.4),
      () => this.camera.zoomBy(1 / 1.4),
      () => this.camera.fit(),
    ];
    byId("zoom-in").onclick = closer;
    byId("zoom-out").onclick = farther;
    byId("fit").onclick = fit;
    onKeys({ "+": closer, "=": closer, "-": farther, 0: fit });
    this.showBoard(0);
  }

  get board() {
    return this.atlas.boards[this.#index];
  }

  /**
   * An address for a counter's picture.
   * @param {string} name
   */
  pictureOf(name, svg = this.#pictures[name]) {
    const address = this.#addresses.get(name) ?? URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
    this.#addresses.set(name, address);
    return address;
  }

  /** @param {number} index */
  showBoard(index) {
    if (index === this.#index) return;
    this.#index = this.#chooser.selectedIndex = index;
    const { width, height, svg } = this.board;
    byId("map", HTMLImageElement).src = this.pictureOf(`board/${index}`, svg);
    for (const node of [byId("map"), byId("overlay")]) {
      node.setAttribute("width", String(width));
      node.setAttribute("height", String(height));
    }
    this.camera.size = { width, height };
    this.camera.fit();
    this.#pieceLayer.clear();
    this.show(this.#marks, this.#lit, this.#subject);
  }

  /**
   * Takes a frame's changes to the pieces. `show` draws them.
   * @param {Frame["pieces"]} changes
   */
  change(changes) {
    for (const [number, piece] of Object.entries(changes)) {
      this.pieces.delete(Number(number));
      if (piece) this.pieces.set(Number(number), piece);
    }
  }

  /**
   * Draws the pieces, with these marks.
   * @param {Mark[]} marks
   * @param {Map<number, string>} lit Pieces to frame and lift to the top of their stacks, each with a mark's `kind`.
   * @param {string[]} subject Places that matter now. A button leads to each other board that has some.
   */
  show(marks = [], lit = new Map(), subject = []) {
    this.#marks = marks;
    this.#lit = lit;
    this.#subject = subject;
    this.#pieceLayer.draw(this.board, this.#stacks(), lit);
    drawMarks(marks, this.board, (id) => this.#here(id), this.#layers);
    const others = new Set(subject.flatMap((id) => this.atlas.places[id]?.board ?? []));
    others.delete(this.#index);
    const buttons = [...others].map((index) => {
      const onclick = () => this.lookAt(subject.filter((id) => this.atlas.places[id]?.board === index));
      return element("button", { onclick }, `Also on ${this.atlas.boards[index].name}`);
    });
    byId("elsewhere").replaceChildren(...buttons);
  }

  /**
   * Goes to the board of the first of these places, and fills the window with those that are on it.
   * @param {string[]} ids
   */
  lookAt(ids) {
    const box = this.#goTo(ids, 1.6);
    if (box) this.camera.frame(box, CLOSE_HEX / this.board.hex);
  }

  /**
   * The same, but keeps the zoom, and stays put if they are in view.
   * @param {string[]} ids
   * @param {string[]} ifRoom Places to take in as well, if that needs no zooming out.
   */
  follow(ids, ifRoom = []) {
    const box = this.#goTo(ids.length ? ids : ifRoom, 1);
    if (!box) return;
    const wider = this.#boxOf([...ids, ...ifRoom], 0.6);
    this.camera.follow(this.camera.hasRoomFor(wider) ? wider : box, LEGIBLE_HEX / this.board.hex);
  }

  /**
   * The pieces in a place with their numbers, from the top one down.
   * @param {string} id
   */
  stackAt(id) {
    return (this.#stacks().get(this.atlas.places[id]) ?? []).reverse();
  }

  /**
   * @param {string[]} ids
   * @param {number} margin
   */
  #goTo(ids, margin) {
    const first = ids.map((id) => this.atlas.places[id]).find(Boolean);
    if (!first) return null;
    this.showBoard(first.board);
    return this.#boxOf(ids, margin);
  }

  /**
   * @param {string[]} ids
   * @param {number} margin
   */
  #boxOf(ids, margin) {
    return boxAround(
      ids.flatMap((id) => this.#here(id) ?? []),
      this.board,
      margin,
    );
  }

  /** @param {string} id */
  #here(id) {
    const place = this.atlas.places[id];
    return place?.board === this.#index ? place : undefined;
  }

  #stacks() {
    /** @type {Map<Place, [number, Piece][]>} */
    const stacks = new Map();
    for (const entry of this.pieces) {
      const place = this.#here(entry[1].place);
      if (place) stacks.set(place, [...(stacks.get(place) ?? []), entry]);
    }
    for (const [place, stack] of stacks) {
      // Those in a box lie side by side, and keep their spots.
      if (place.room <= this.board.hex) stack.sort(([a], [b]) => Number(this.#lit.has(a)) - Number(this.#lit.has(b)));
    }
    return stacks;
  }

  /** @param {Point} point */
  #clicked(point) {
    const piece = this.#pieceLayer.at(point) ?? null;
    const under = Object.entries(this.atlas.places).filter(
      ([id, place]) => this.#here(id) && holds(place, this.board, point),
    );
    // A box or an area may be printed over the hexes.
    const place = piece?.place ?? (under.find(([, each]) => each.rings) ?? under[0])?.[0] ?? null;
    this.onClick({ place, piece, stack: place ? this.stackAt(place).map(([, each]) => each) : [] });
  }
}
