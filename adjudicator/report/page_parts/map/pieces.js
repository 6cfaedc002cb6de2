// The counters on the board that is shown.

import { draw } from "../dom.js";
import { standing } from "./geometry.js";

export class PieceLayer {
  /** @type {Map<number, {node: SVGElement, piece: Piece, at: Point}>} From the lowest up. */
  #drawn = new Map();
  #layer;
  #pictureOf;
  #size = 0;

  /**
   * @param {Element} layer
   * @param {(name: string) => string} pictureOf
   */
  constructor(layer, pictureOf) {
    this.#layer = layer;
    this.#pictureOf = pictureOf;
  }

  /**
   * @param {Board} board
   * @param {Map<Place, [number, Piece][]>} stacks Each from the bottom up.
   * @param {Map<number, string>} lit The class of the frame around a piece.
   */
  draw(board, stacks, lit) {
    const before = this.#drawn;
    const size = board.counter;
    this.#size = size;
    this.#drawn = new Map();
    for (const [place, stack] of stacks) {
      /** @type {SVGElement | undefined} */
      let below;
      stack.forEach(([number, piece], index) => {
        const old = before.get(number);
        const node = old?.node ?? draw("g", {}, this.#layer);
        if (old?.piece !== piece) this.#paint(node, piece);
        const at = standing(place, board, index, stack.length);
        node.setAttribute("class", lit.has(number) ? `piece lit ${lit.get(number)}` : "piece");
        node.style.transform = `translate(${at[0] - size / 2}px, ${at[1] - size / 2}px)`;
        if (below && below.compareDocumentPosition(node) & Node.DOCUMENT_POSITION_PRECEDING) below.after(node);
        below = node;
        this.#drawn.set(number, { node, piece, at });
      });
    }
    for (const [number, { node }] of before) if (!this.#drawn.has(number)) node.remove();
  }

  clear() {
    this.#layer.replaceChildren();
    this.#drawn.clear();
  }

  /**
   * The topmost piece at a point.
   * @param {Point} point
   */
  at([x, y]) {
    const half = this.#size / 2;
    return [...this.#drawn.values()].findLast(({ at }) => Math.abs(at[0] - x) < half && Math.abs(at[1] - y) < half)
      ?.piece;
  }

  /**
   * @param {SVGElement} node
   * @param {Piece} piece
   */
  #paint(node, piece) {
    const size = this.#size;
    node.replaceChildren();
    node.dataset.place = piece.place;
    node.dataset.piece = piece.id;
    draw("title", {}, node).textContent = piece.name;
    draw("rect", { class: "shadow", x: 3, y: 4, width: size, height: size, rx: 5 }, node);
    draw("image", { href: this.#pictureOf(piece.picture), width: size, height: size }, node);
    draw("rect", { class: "frame", width: size, height: size, rx: 5 }, node);
    piece.markers.forEach(([, picture], index) => {
      const corner = { x: size * (0.68 - 0.44 * index), y: -size * 0.12 };
      draw("image", { href: this.#pictureOf(picture), ...corner, width: size * 0.44, height: size * 0.44 }, node);
    });
  }
}
