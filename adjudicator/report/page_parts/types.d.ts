// What Python sends to the map: builder/web/art.py and adjudicator/report/scene.py.

type Point = [number, number];

interface Board {
  name: string;
  width: number;
  height: number;
  /** A hex's width and a counter's, in the board's pixels. */
  hex: number;
  counter: number;
  pointy: boolean;
  svg: string;
}

interface Place {
  board: number;
  title: string;
  x: number;
  y: number;
  /** The width that its pieces may spread over. */
  room: number;
  /** The outline of a box, a space or an area. */
  rings?: Point[][];
}

interface Atlas {
  boards: Board[];
  places: Record<string, Place>;
}

interface Piece {
  /** Empty if it is face down. */
  id: string;
  name: string;
  side: string;
  unit: boolean;
  place: string;
  picture: string;
  markers: [name: string, picture: string][];
}

interface Frame {
  log: string;
  /** -1 for the position at the end. */
  step: number;
  phase: string;
  caption: string;
  /** Those that changed, by number. */
  pieces: Record<string, Piece | null>;
  focus: string[];
  out: number[];
  attacks: [from: string, target: string][];
  supply?: Record<string, string[]>;
}

interface Ruling {
  log: string;
  step: number;
  verdict: "legal" | "illegal" | "unchecked" | "note";
  code: string;
  frame: number;
  places: string[];
  route: string[];
  couldStop: string;
  pieces: number[];
  /** Its pieces that are on no board. */
  aside: [where: string, piece: Piece][];
}

interface AnswerMarks {
  shaded: Record<string, string>;
  ringed: string[];
  arrows: string[][];
}

interface Scene {
  frames: Frame[];
  rulings: Ruling[];
  opening: string[];
  answer?: AnswerMarks;
}

/** Something drawn on the map. Its `kind` is a class in page.css, which gives the colour. */
type Mark =
  | { shape: "ring" | "shade"; kind: string; place: string; word?: string }
  | { shape: "arrow"; kind: string; places: string[]; thin?: boolean; under?: boolean };

interface MapClick {
  place: string | null;
  /** The piece under the pointer, and all those in the place, from the top one down. */
  piece: Piece | null;
  stack: Piece[];
}
