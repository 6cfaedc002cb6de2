// The chosen scenario's pieces: changing them, and where each is drawn.

import { $, counted } from "../dom.js";
import { save } from "../saving.js";
import { changed, store } from "../store.js";

export const SIZE = 0.66;

export const scenario = () => store.game.scenarios.find(({ id }) => id === $("scenario").value);

export const faceOf = ({ counter, face }) => store.counters.get(counter).faces.at(face ? -1 : 0);

const lineOf = ({ where, turn, face }) => ({ where, turn, face });

/** `changes` are cells of their lines, or null to take them out. A piece that is not in the scenario comes into it. */
export function change(pieces, changes) {
  const all = scenario().pieces;
  const moves = pieces.map((piece) => {
    const old = all.includes(piece) ? lineOf(piece) : null;
    if (old && (!changes || "where" in changes)) all.splice(all.indexOf(piece), 1);
    if (changes && !all.includes(Object.assign(piece, changes))) all.push(piece);
    return [piece.counter, old, changes && lineOf(piece)];
  });
  const what = pieces.length > 1 ? counted(pieces.length, "piece") : store.counters.get(pieces[0].counter).name;
  const label = !changes ? `Take out ${what}` : changes.where ? `Put ${what} in ${changes.where}` : `Change ${what}`;
  save({ do: "place", scenario: scenario().id, moves, label });
  changed();
}

/** Each piece on a board with its top left corner, from the bottom up. Stacks are fanned. */
export function laidOut(board) {
  const stacks = Map.groupBy(scenario().pieces.filter(({ where }) => board.places.has(where)), ({ where }) => where);
  return [...stacks].flatMap(([where, stack]) =>
    stack.map((piece, level) => {
      const fan = (level - (stack.length - 1) / 2) * Math.min(0.1, 0.4 / stack.length);
      const { x, y } = board.places.get(where);
      return { piece, x: x - SIZE / 2 + fan, y: y - SIZE / 2 - fan };
    }),
  );
}
