// What the page is built with (builder/web/referee.py), and what its Python answers (adjudicator/browser/).

interface PyodideRelease {
  version: string;
  abi: string;
  /** None if its files are in the page. */
  addresses: string[];
  files: { name: string; size: number; sha256: string }[];
  notice: string;
}

interface Kit {
  id: string;
  title: string;
  /** Whether it is played on someone else's module. */
  bound: boolean;
  sides: { id: string; name: string; colour: string }[];
  scenarios: { id: string; name: string; description: string }[];
  options: { id: string; name: string; choices: string[]; rule: string; text: string }[];
  samples: string[];
  pictures: Record<string, string>;
  worker: string;
  pyodide: PyodideRelease;
}

/** By path. */
type Files = Map<string, Blob>;

type WorkerRequest =
  | { start: { abi: string; runtime: Files; sources: Record<string, string>; game: Blob } }
  | { name: string; json: string; files: Files };

type WorkerReply = { json: string; files: Files } | { failure: string };

interface Agreed {
  players: Record<string, string>;
  options: Record<string, string>;
  house_rules: { code: string; reason: string }[];
  waivers: { log: string; step: number; code: string; reason: string }[];
}

/** One match in the browser's storage. Only `archive` is needed to referee it; the rest lists it at once. */
interface KeptMatch {
  id: string;
  game: string;
  name: string;
  /** A zip of its logs and its match file. */
  archive: Blob | null;
  logs: string[];
  /** The first log that the report is on. Empty for all. */
  since: string;
  /** When it was last written, in milliseconds since 1970. */
  changed: number;
}

interface Updated {
  /** The name of a save that came alone. Then only `module` is given as well. */
  save?: string;
  logs: string[];
  played: string[];
  new: string[];
  known: string[];
  orders: string[];
  /** Whether one was dropped, and the logs that it lists and the match lacks. */
  matchFile: boolean;
  wanted: string[];
  agreed: Agreed;
  module: string[];
}

interface MatchReport {
  panel: string;
  scene: Scene;
  earlierFaults: number;
  /** As `hexjudge check --json` gives it. */
  data: object;
}

interface Planned {
  scene: Scene;
  log: string;
  known: boolean;
  over: boolean;
}

interface Answer {
  title: string;
  lines: string[];
  marks: AnswerMarks;
}
