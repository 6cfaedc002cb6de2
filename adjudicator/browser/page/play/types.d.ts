// What adjudicator/players/screen/screen.py shows, and what the browser keeps of a game.

type Who = "person" | "computer" | "away";

/** Each entry is one action. Only Python reads them. */
type Journal = unknown[][];

/** One game in the browser's storage. Later releases must go on reading it. */
interface KeptGame {
  kind: "play";
  id: string;
  game: string;
  scenario: string;
  seats: Record<string, Who>;
  options: Record<string, string>;
  /** By the logs that each follows, with a line for each log. Only a game by email follows any. */
  journals: Record<string, Journal>;
  /** The id of the match that has its logs, if it is by email. */
  match?: string;
  /** The last log that was made here. */
  sent?: { name: string; file: Blob };
  /** Where it stands, for the list of games. */
  stands: string;
  changed: number;
}

interface Choice {
  number: number;
  words: string;
  picture: string;
  ticked: boolean | null;
  main: boolean;
}

interface Choices {
  /** `end` for the button that ends the phase. */
  title: string;
  folded: boolean;
  options: Choice[];
}

interface StoryLine {
  side: string;
  text: string;
  kind: "deed" | "roll" | "phase";
  dice: number[];
  route: string[];
  places: string[];
  headline: string;
  topic: string;
  /** The topic of earlier lines that this one makes needless. */
  replaces: string;
}

interface Odds {
  target: string;
  attackers: string[];
  title: string;
  words: string;
  chances: [code: string, name: string, chance: number, effects: string][];
}

interface Shown {
  status: "deciding" | "computer" | "away" | "curtain" | "stuck" | "over";
  phase: string;
  side: string;
  prompt: string;
  hint: string;
  /** The picture of the piece that is picked. */
  picked: string;
  refusal: string;
  groups: Choices[];
  /** A face-down piece has no id. */
  lit: [place: string, id: string, kind: "ready" | "chosen"][];
  shaded: [place: string, kind: "reach" | "crowded", cost: string][];
  targets: string[];
  /** Of each target, with all who stand next to it. */
  columns: Record<string, string>;
  odds: Odds | null;
  focused: boolean;
  canUndo: boolean;
  /** What is new since the last answer, unless it is all told `anew`. */
  story: { anew: boolean; lines: StoryLine[] };
  journal: { from: number; entries: Journal };
  /** Only if they have changed. */
  pieces?: Frame["pieces"];
  objectives?: Record<string, "objective" | "to-guard">;
  tallies?: [title: string, headings: string[], rows: string[][]][];
}
