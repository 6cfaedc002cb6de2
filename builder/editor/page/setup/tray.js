// Beside the map: the counters that are not on it.

import { $, html, matches } from "../dom.js";
import { store } from "../store.js";
import { faceOf, scenario } from "./pieces.js";

const MOST = 400;

/** `grab` is called with a piece when it is pressed, and `pick` when it is chosen from the keyboard. */
export function showTray(board, inHand, grab, pick) {
  const { pieces } = scenario();
  const used = Map.groupBy(pieces, ({ counter }) => counter);
  const spare = [...store.counters.values()]
    .map(({ id, count }) => [{ counter: id, where: "", turn: "", face: "" }, count - (used.get(id)?.length ?? 0)])
    .filter(([, left]) => left > 0);
  const alike = Map.groupBy(pieces.filter(({ where }) => !board.places.has(where)), (piece) => JSON.stringify(piece));
  const elsewhere = [...alike.values()].map((copies) => [copies[0], copies.length]);
  const wanted = ([{ counter }]) => matches($("tray-search").value, [counter, ...Object.values(store.counters.get(counter).cells)]);

  function tile([piece, copies]) {
    const { name } = store.counters.get(piece.counter);
    const placed = pieces.includes(piece);
    const title = placed ? `${name}: ${piece.where || "in its tray"}${piece.turn && `, turn ${piece.turn}`}` : name;
    const attributes = {
      title,
      "aria-label": title,
      "data-counter": piece.counter,
      "aria-pressed": placed ? inHand === piece : inHand?.counter === piece.counter && !pieces.includes(inHand),
      pointerdown: (event) => event.button === 0 && grab(piece, event),
      click: ({ detail }) => detail === 0 && pick(piece),
    };
    const badge = copies > 1 ? `×${copies}` : piece.turn && `T${piece.turn}`;
    return html("button", attributes, [html("img", { src: faceOf(piece), alt: name, loading: "lazy" }), badge && html("b", {}, [badge])]);
  }

  function group(heading, all, empty) {
    const found = all.filter(wanted);
    const more = found.length > MOST && `${(found.length - MOST).toLocaleString("en")} more: type above to find them.`;
    const remark = more || (!found.length && (all.length ? "None of these matches." : empty));
    return [html("h3", {}, [heading]), html("section", {}, found.slice(0, MOST).map(tile)), html("p", { class: "soft" }, [remark])];
  }

  $("tray").replaceChildren(
    ...group("Not in this scenario", spare, "Every counter is in it. Drag one here to take it out."),
    ...(elsewhere.length ? group("In it, but not placed here", elsewhere) : []),
  );
}
