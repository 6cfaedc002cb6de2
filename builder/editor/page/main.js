// The header, and which of the editors has the screen.

import { areaEditor } from "./areas/editor.js";
import { counterGrid } from "./counters/grid.js";
import { $, isTyping, press } from "./dom.js";
import { mapEditor } from "./map/editor.js";
import { view } from "./map/view.js";
import { start, step } from "./saving.js";
import { setupEditor } from "./setup/editor.js";
import { changed, onChange, store } from "./store.js";

const EDITORS = { map: mapEditor, areas: areaEditor, counters: counterGrid, setup: setupEditor };

function open(tab) {
  store.tab = document.body.dataset.tab = tab;
  press($("tabs"), tab);
  if (tab !== "counters") view.editor = EDITORS[tab];
  changed();
  EDITORS[tab].focus();
}

onChange((fresh) => {
  const { title, extends: base } = store.game;
  $("title").textContent = $("title").title = base ? `Corrections: ${title}` : title;
  document.title = `${title} · Hexwright`;
  view.update(fresh);
  EDITORS[store.tab].update();
});

$("tabs").addEventListener("click", ({ target }) => target.value && open(target.value));
$("undo").addEventListener("click", () => step("undo"));
$("redo").addEventListener("click", () => step("redo"));

addEventListener("keydown", (event) => {
  if (!store.game || (isTyping(event) && !event.target.matches("#cell:not(.typing)"))) return;
  const key = event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey) {
    if (key === "z" || key === "y") step(key === "y" || event.shiftKey ? "redo" : "undo");
    else if (key !== "s") return;
    event.preventDefault();
  } else if (store.tab !== "counters" && !event.altKey) {
    // Enter and Space belong to a button that the keyboard has reached.
    if (["enter", " "].includes(key) && event.target.matches(":is(button, input):focus-visible")) return;
    if (EDITORS[store.tab].key(key, event) || view.key(key)) event.preventDefault();
  }
});

// A click leaves the keys with the map, so that Enter does not press the same button again.
addEventListener("click", (event) => {
  if (event.detail && event.target.closest("button") && !$("dialog").open) EDITORS[store.tab].focus();
});

open("map");
start();
