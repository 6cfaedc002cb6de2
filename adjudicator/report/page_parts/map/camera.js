// Pans and zooms the board, by mouse, wheel and touch.

const CLOSEST = 3;
const CLICK_TRAVEL = 6;
/** The height that the buttons cover. */
const TOOLS = 52;
const SHARPEN_AFTER_MS = 180;

/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */

export class Camera {
  x = 0;
  y = 0;
  zoom = 1;
  /** The board's size. */
  size = { width: 1, height: 1 };
  /** What the person last chose. Following the play may zoom out from this, and comes back to it. */
  #wanted = 1;
  /** The size of the window that `x` and `y` were worked out for. */
  #window = [0, 0];
  #drawnAt = 0;
  #timer = 0;
  #view;
  #board;

  /**
   * @param {HTMLElement} view
   * @param {HTMLElement} board
   * @param {(point: Point) => void} onClick In the board's pixels.
   */
  constructor(view, board, onClick) {
    this.#view = view;
    this.#board = board;
    this.#followPointers(onClick);
    // What is in the middle stays there when a phone is turned.
    new ResizeObserver(() => {
      this.x += (view.clientWidth - this.#window[0]) / 2;
      this.y += (view.clientHeight - this.#window[1]) / 2;
      this.#window = [view.clientWidth, view.clientHeight];
      this.#look();
    }).observe(view);
  }

  /** @param {number} factor */
  zoomBy(factor, x = this.#view.clientWidth / 2, y = this.#view.clientHeight / 2) {
    const whole = this.#zoomFor({ left: 0, top: 0, right: this.size.width, bottom: this.size.height });
    const zoom = Math.min(CLOSEST, Math.max(whole / 2, this.zoom * factor));
    this.x = x - ((x - this.x) * zoom) / this.zoom;
    this.y = y - ((y - this.y) * zoom) / this.zoom;
    this.zoom = this.#wanted = zoom;
    this.#look();
  }

  fit() {
    this.frame({ left: 0, top: 0, right: this.size.width, bottom: this.size.height });
  }

  /**
   * Fills the window with a part of the board.
   * @param {Box} box
   */
  frame(box, closest = CLOSEST) {
    this.#centre(box, Math.min(this.#zoomFor(box), closest));
    this.#wanted = this.zoom;
  }

  /**
   * Brings a part of the board into view, moving only if it must.
   * @param {Box} box
   * @param {number} farthest No farther out than this, unless the box needs it.
   */
  follow(box, farthest) {
    const zoom = Math.min(this.#zoomFor(box), Math.max(this.#wanted, farthest));
    const { clientWidth, clientHeight } = this.#view;
    /** @type {(from: number, to: number, start: number, end: number) => number} */
    const slide = (from, to, start, end) => Math.max(start - from, Math.min(0, end - to));
    const right = slide(box.left * zoom + this.x, box.right * zoom + this.x, 0, clientWidth);
    const down = slide(box.top * zoom + this.y, box.bottom * zoom + this.y, TOOLS, clientHeight);
    // The eye keeps its place over a short slide. After a long one, the middle is the place to look.
    if (zoom !== this.zoom || Math.abs(right) > clientWidth / 3 || Math.abs(down) > clientHeight / 3) {
      this.#centre(box, zoom);
    } else if (right || down) {
      this.x += right;
      this.y += down;
      this.#look();
    }
  }

  /** @param {Box} box */
  hasRoomFor(box) {
    return this.#zoomFor(box) >= this.#wanted;
  }

  /** @param {Box} box */
  #zoomFor({ left, top, right, bottom }) {
    return Math.min(
      this.#view.clientWidth / (right - left),
      Math.max(this.#view.clientHeight - TOOLS, 1) / (bottom - top),
    );
  }

  /**
   * @param {Box} box
   * @param {number} zoom
   */
  #centre({ left, top, right, bottom }, zoom) {
    /** @type {(window: number, from: number, to: number, length: number) => number} */
    const offset = (window, from, to, length) => {
      // No empty space beside a board that could fill the window, but for what the box itself asks.
      const [start, end] = [Math.min(0, from) * zoom, Math.max(length, to) * zoom];
      if (end - start < window) return (window - start - end) / 2;
      return Math.min(-start, Math.max(window - end, (window - (from + to) * zoom) / 2));
    };
    this.zoom = zoom;
    this.x = offset(this.#view.clientWidth, left, right, this.size.width);
    this.y = TOOLS + offset(this.#view.clientHeight - TOOLS, top, bottom, this.size.height);
    this.#window = [this.#view.clientWidth, this.#view.clientHeight];
    this.#look();
  }

  #look() {
    const { style } = this.#board;
    style.transform = `translate(${this.x}px, ${this.y}px) scale(${this.zoom})`;
    if (this.zoom === this.#drawnAt) return;
    // `will-change` has the browser slide one picture about, so it is dropped for a moment to get a sharp one.
    this.#drawnAt = this.zoom;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      style.willChange = "auto";
      requestAnimationFrame(() => requestAnimationFrame(() => style.removeProperty("will-change")));
    }, SHARPEN_AFTER_MS);
  }

  /** @param {(point: Point) => void} onClick */
  #followPointers(onClick) {
    const view = this.#view;
    /** @type {Map<number, Point>} */
    const down = new Map();
    let travelled = 0;
    /** @type {(event: MouseEvent) => Point} */
    const spot = (event) => {
      const corner = view.getBoundingClientRect();
      return [event.clientX - corner.left, event.clientY - corner.top];
    };
    /** @type {(event: Event) => boolean} */
    const isOnMap = ({ target }) => target === view || (target instanceof Node && this.#board.contains(target));
    view.addEventListener("pointerdown", (event) => {
      if (!isOnMap(event) || event.button) return;
      view.setPointerCapture(event.pointerId);
      travelled = down.size ? Infinity : 0;
      down.set(event.pointerId, spot(event));
    });
    view.addEventListener("pointermove", (event) => {
      const old = down.get(event.pointerId);
      if (!old) return;
      const [x, y] = spot(event);
      const other = [...down].find(([id]) => id !== event.pointerId)?.[1];
      travelled += Math.hypot(x - old[0], y - old[1]);
      this.x += (x - old[0]) / down.size;
      this.y += (y - old[1]) / down.size;
      if (other) {
        /** @type {(point: Point) => number} */
        const apart = ([fromX, fromY]) => Math.hypot(fromX - other[0], fromY - other[1]) || 1;
        this.zoomBy(apart([x, y]) / apart(old), (x + other[0]) / 2, (y + other[1]) / 2);
      }
      this.#look();
      down.set(event.pointerId, [x, y]);
    });
    view.addEventListener("pointerup", (event) => {
      const [x, y] = spot(event);
      if (down.delete(event.pointerId) && travelled < CLICK_TRAVEL)
        onClick([(x - this.x) / this.zoom, (y - this.y) / this.zoom]);
    });
    view.addEventListener("pointercancel", (event) => down.delete(event.pointerId));
    view.addEventListener(
      "wheel",
      (event) => {
        if (!isOnMap(event)) return;
        event.preventDefault();
        this.zoomBy(Math.exp((-Math.sign(event.deltaY) * Math.min(Math.abs(event.deltaY), 100)) / 400), ...spot(event));
      },
      { passive: false },
    );
  }
}
