// Beside the grid: the counter that is being filled in, large enough to read its figures from.

import { $, html, show } from "../dom.js";
import { store } from "../store.js";
import { choicesOf, sheet } from "./sheet.js";

function keys() {
  const { values } = store.game.counters;
  return [
    ["Enter, Tab", "next row, next cell"],
    values.length > 1 && [values.slice(0, 3).map((_, index) => index + 3).join("-"), `typed under ${values[0]}, fills ${values.slice(0, 3).join(", ")}`],
    ["Shift+↓", "select several, then type once for all"],
    ["Ctrl+click", "add a row to those"],
    ["Ctrl+A", "every row that is listed"],
    ["Ctrl+Enter", "confirm, and go down"],
    ["Ctrl+D", "copy from the row above"],
    ["Ctrl+V", "paste from a spreadsheet"],
  ].filter(Boolean);
}

export function showCard() {
  const counter = sheet.counter(sheet.at.row);
  const column = sheet.columns[sheet.at.column];
  const choices = choicesOf(column);
  show($("counter-card"), [
    counter && html("div", { class: "faces" }, counter.faces.map((src) => html("img", { src, alt: "" }))),
    html("h2", {}, [counter?.name ?? "No counter matches"]),
    html("p", { class: "soft" }, [counter && `${counter.id}${counter.cells.reconstructed ? " (unconfirmed)" : ""}`]),
    ...Object.entries(counter?.faults ?? {}).map(([name, message]) => html("p", { class: "bad" }, [`${name}: ${message}`])),
    choices.length && html("p", {}, [html("b", {}, [`${column}: `]), `${choices.join(", ")}. The first letters are enough.`]),
    html("h3", {}, ["Keys"]),
    html("dl", {}, keys().flatMap(([key, does]) => [html("dt", {}, [html("kbd", {}, [key])]), html("dd", {}, [does])])),
  ]);
}
