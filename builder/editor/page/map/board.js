// A board's geometry, in hex widths: what lies under a point, and what touches what.

const PITCH = Math.sqrt(3) / 2;
const RADIUS = 1 / Math.sqrt(3);
const DIRECTIONS = [[1, 0], [0, 1], [-1, 1], [-1, 0], [0, -1], [1, -1]];

export const distance = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);

/** The name of a hexside, or of a route's step across it. */
export const between = (one, other) => [one.id, other.id].sort().join(" ");

export class Board {
  constructor(data) {
    Object.assign(this, data);
    this.hexes = data.hexes.map(([id, x, y]) => ({ id, x, y, kind: "hex" }));
    this.others = data.others.map((place) => ({ ...place, x: place.at[0], y: place.at[1], path: outline(place.rings) }));
    this.places = new Map([...this.hexes, ...this.others].map((place) => [place.id, place]));
    this.cells = new Map();
    for (const hex of this.hexes) {
      [hex.q, hex.r] = this.cellAt(hex);
      this.cells.set(`${hex.q} ${hex.r}`, hex);
    }
    this.corners = DIRECTIONS.map((_, index) => {
      const angle = ((index - (this.pointy ? 0.5 : 0)) * Math.PI) / 3;
      return [RADIUS * Math.cos(angle), RADIUS * Math.sin(angle)];
    });
    this.ends = new Map();
  }

  cellAt({ x, y }) {
    const [east, south] = [x - this.hexes[0].x, y - this.hexes[0].y];
    const q = (this.pointy ? south : east) / PITCH;
    const r = (this.pointy ? east : south) - q / 2;
    const exact = [q, r, -q - r];
    const whole = exact.map(Math.round);
    const errors = exact.map((value, index) => Math.abs(value - whole[index]));
    whole[errors.indexOf(Math.max(...errors))] -= whole[0] + whole[1] + whole[2];
    return whole;
  }

  hexAt(point) {
    if (!this.hexes.length) return undefined;
    const [q, r] = this.cellAt(point);
    return this.cells.get(`${q} ${r}`);
  }

  /** Boxes lie over areas, and areas over hexes. */
  placeAt(point) {
    return this.others.findLast(({ rings }) => rings.some((ring) => isInside(ring, point))) ?? this.hexAt(point);
  }

  neighbours({ q, r }) {
    return DIRECTIONS.map(([across, down]) => this.cells.get(`${q + across} ${r + down}`)).filter(Boolean);
  }

  /** The hexes that `takes` lets it reach from this one, within so many steps. */
  spread(start, steps, takes = () => true) {
    const found = new Map([[start, 0]]);
    for (const [hex, far] of found) {
      for (const next of far < steps ? this.neighbours(hex) : []) {
        if (!found.has(next) && takes(next)) found.set(next, far + 1);
      }
    }
    return [...found.keys()];
  }

  /** The hex under a point, then its neighbours, nearest first. */
  nearest(point) {
    const hex = this.hexAt(point);
    return hex ? [hex, ...this.neighbours(hex).sort((a, b) => distance(a, point) - distance(b, point))] : [];
  }

  /** The two places of a hexside's name, if both are on this board. */
  pair(name) {
    if (!this.ends.has(name)) {
      const ends = name.split(" ").map((id) => this.places.get(id));
      this.ends.set(name, ends.length === 2 && ends.every(Boolean) ? ends : null);
    }
    return this.ends.get(name);
  }

  /** Adds a place's outline to a path. A hex's may be drawn smaller. */
  trace(path, place, size = 1) {
    if (place.path) return path.addPath(place.path);
    // Back to the first corner by a line, since closing is slow in a long path.
    for (let corner = 0; corner <= 6; corner++) {
      const [x, y] = this.corners[corner % 6];
      path[corner ? "lineTo" : "moveTo"](place.x + x * size, place.y + y * size);
    }
  }

  /** Adds a hexside to a path, or the step across it. */
  traceLine(path, [one, other], kind) {
    const [x, y] = [(one.x + other.x) / 2, (one.y + other.y) / 2];
    const [east, south] = [(other.x - one.x) / 2, (other.y - one.y) / 2];
    const scale = RADIUS / distance(one, other);
    const [across, down] = kind === "route" ? [east, south] : [-south * scale, east * scale];
    path.moveTo(x - across, y - down);
    path.lineTo(x + across, y + down);
  }
}

const outline = (rings) => new Path2D(rings.map((ring) => `M${ring.flat().join(" ")}z`).join(""));

function isInside(ring, { x, y }) {
  const crossings = ring.filter(([x1, y1], index) => {
    const [x2, y2] = ring.at(index - 1);
    return y1 > y !== y2 > y && x < x1 + ((y - y1) * (x2 - x1)) / (y2 - y1);
  });
  return crossings.length % 2 === 1;
}
