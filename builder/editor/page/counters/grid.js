// The Counters tab: a grid that works like a spreadsheet's. Only the rows in sight are in the page.

import { ask } from "../dialog.js";
import { $, button, counted, html } from "../dom.js";
import { store } from "../store.js";
import { showCard } from "./card.js";
import { isFigure, sheet } from "./sheet.js";

const [ROW, HEAD, PICTURES] = [52, 40, 110];
const WIDTHS = { name: 190, kind: 76, count: 60, tags: 130, symbol: 140, reconstructed: 112 };
const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1], PageUp: [-12, 0], PageDown: [12, 0] };
const [grid, input] = [$("grid"), $("cell")];

let order = null;
let known = "";
let wantedId = "";
/** Typing over a cell, where arrows move on; or mending it, where they move the caret. */
let typing = "";
/** Where a run of Tabs began, which Enter returns to. */
let homeColumn = null;

const widthOf = (column) => (isFigure(column) ? 92 : (WIDTHS[column] ?? 104));
const leftOf = (index) => sheet.columns.slice(0, index).reduce((sum, column) => sum + widthOf(column), PICTURES);

function relist() {
  sheet.list($("counter-search").value, $("counter-filter").value, order);
  sheet.select(0, sheet.at.column);
}

export const counterGrid = {
  focus: () => input.focus({ preventScroll: true }),

  update() {
    const ids = [...store.counters.keys()].join();
    if (ids !== known) {
      const id = sheet.ids.slice(sheet.at.row).find((each) => store.counters.has(each));
      relist();
      sheet.select(sheet.ids.indexOf(store.counters.has(wantedId) ? wantedId : id), sheet.at.column);
      [known, wantedId] = [ids, ""];
      requestAnimationFrame(reveal);
    }
    if (sheet.at.column >= sheet.columns.length) sheet.select(sheet.at.row, 0);
    grid.style.setProperty("--columns", [PICTURES, ...sheet.columns.map(widthOf)].map((width) => `${width}px`).join(" "));
    $("grid-head").replaceChildren(html("span"), ...sheet.columns.map(heading));
    draw();
    showCard();
  },
};

function heading(column) {
  const way = order?.column === column ? order.way : 0;
  function sort() {
    order = way === -1 ? null : { column, way: way ? -1 : 1 };
    relist();
    counterGrid.update();
  }
  const label = `${column[0].toUpperCase()}${column.slice(1)}${["", " ▲", " ▼"].at(way)}`;
  return button(label, sort, { role: "columnheader", tabindex: -1, title: "Sort the list. The table keeps its order." });
}

/** Rows that look as they did are kept, so that their pictures do not blink. */
function draw() {
  const first = Math.max(0, Math.floor(grid.scrollTop / ROW) - 3);
  const last = Math.min(sheet.ids.length, first + Math.ceil(grid.clientHeight / ROW) + 6);
  const [rows, columns] = [new Set(sheet.rows), sheet.selectedColumns];
  const old = new Map([...$("grid-rows").children].map((element) => [element.look, element]));
  for (let row = first; row < last; row++) {
    const look = JSON.stringify([row, sheet.counter(row), sheet.columns]);
    const element = old.get(look) ?? $("grid-rows").appendChild(Object.assign(rowElement(row), { look }));
    old.delete(look);
    [...element.children].slice(1).forEach((cell, column) => cell.setAttribute("aria-selected", rows.has(row) && columns.includes(column)));
  }
  old.forEach((element) => element.remove());
  $("grid-rows").style.height = `${sheet.ids.length * ROW}px`;
  $("counter-count").textContent = counted(sheet.ids.length, "counter") + (rows.size > 1 ? `, ${rows.size.toLocaleString("en")} selected` : "");
  const { row, column } = sheet.at;
  Object.assign(input.style, { top: `${HEAD + row * ROW}px`, left: `${leftOf(column)}px`, width: `${widthOf(sheet.columns[column])}px` });
  $("confirm-counters").disabled = ![...rows].some((each) => sheet.counter(each).cells.reconstructed);
  $("remove-counters").disabled = !rows.size;
  input.style.opacity = sheet.ids.length ? 1 : 0;
  input.setAttribute("aria-label", `${sheet.columns[column]} of ${sheet.counter(row)?.name}: ${sheet.text(row, column)}`);
}

function rowElement(row) {
  const { id, cells, faces, faults } = sheet.counter(row);
  const cell = (name, column) =>
    html("div", { role: "gridcell", class: isFigure(name) && "figure", "data-column": name, "aria-invalid": Object.hasOwn(faults, name) }, [sheet.text(row, column)]);
  return html("div", { role: "row", class: Boolean(cells.reconstructed) && "unconfirmed", "data-counter": id, style: `top: ${row * ROW}px` }, [
    html("div", { role: "rowheader" }, faces.map((src) => html("img", { src, alt: "" }))),
    ...sheet.columns.map(cell),
  ]);
}

function reveal() {
  const { row, column } = sheet.corner;
  grid.scrollTop = Math.min(row * ROW, Math.max(grid.scrollTop, HEAD + (row + 1) * ROW - grid.clientHeight));
  grid.scrollLeft = Math.min(leftOf(column) - PICTURES, Math.max(grid.scrollLeft, leftOf(column + 1) - grid.clientWidth));
}

function go(row, column, extend = false) {
  finishTyping(true);
  sheet.select(row, column, extend);
  reveal();
  draw();
  showCard();
}

function startTyping(how) {
  typing = how;
  input.classList.add("typing");
  if (how === "mending") input.value = sheet.text(sheet.at.row, sheet.at.column);
}

function finishTyping(keep) {
  const [text, was] = [input.value, typing];
  [typing, input.value] = ["", ""];
  input.classList.remove("typing");
  if (was && keep) sheet.type(text);
}

function onKey(event) {
  const { key, shiftKey } = event;
  const command = event.ctrlKey || event.metaKey;
  const { row, column } = sheet.at;
  if (event.isComposing) return;
  if (key === "Enter") {
    finishTyping(true);
    if (command) sheet.confirm();
    go(shiftKey ? row - 1 : sheet.rows.at(-1) + 1, homeColumn ?? column);
    homeColumn = null;
  } else if (key === "Tab" && (typing || (shiftKey ? column > 0 : column < sheet.columns.length - 1))) {
    homeColumn ??= column;
    go(row, column + (shiftKey ? -1 : 1));
  } else if (key === "Escape") {
    finishTyping(false);
    go(row, column);
  } else if (key in MOVES && (typing !== "mending" || MOVES[key][0])) {
    const from = shiftKey ? sheet.corner : sheet.at;
    const [down, across] = MOVES[key].map((way) => way * (command ? 1e6 : 1));
    homeColumn = null;
    go(from.row + down, from.column + across, shiftKey);
  } else if (typing) return;
  else if (key === "F2") startTyping("mending");
  else if (key === "Delete" || key === "Backspace") sheet.type("");
  else if (command && key.toLowerCase() === "d") sheet.fillDown();
  else if (command && key.toLowerCase() === "a") {
    sheet.also = new Set(sheet.ids.keys());
    draw();
  } else return;
  event.preventDefault();
}

function cellAt({ clientX, clientY }) {
  const { left, top } = $("grid-rows").getBoundingClientRect();
  const overPictures = clientX - grid.getBoundingClientRect().left < PICTURES;
  const column = overPictures ? sheet.at.column : sheet.columns.findLastIndex((_, index) => leftOf(index) <= clientX - left);
  return [Math.floor((clientY - top) / ROW), column];
}

$("grid-rows").addEventListener("pointerdown", (event) => {
  if (event.button) return;
  event.preventDefault();
  finishTyping(true);
  counterGrid.focus();
  homeColumn = null;
  const [row, column] = cellAt(event);
  const before = event.ctrlKey || event.metaKey ? sheet.rows : null;
  go(row, before ? sheet.at.column : column, event.shiftKey);
  if (before) sheet.also = new Set(before);
  $("grid-rows").setPointerCapture(event.pointerId);
  draw();
});
$("grid-rows").addEventListener("pointermove", (event) => {
  if ($("grid-rows").hasPointerCapture(event.pointerId) && !sheet.also.size) go(...cellAt(event), true);
});
$("grid-rows").addEventListener("dblclick", () => startTyping("mending"));
grid.addEventListener("scroll", draw);
new ResizeObserver(() => store.game && store.tab === "counters" && draw()).observe(grid);

input.addEventListener("keydown", onKey);
input.addEventListener("input", () => typing || startTyping("over"));
input.addEventListener("blur", () => finishTyping(true));
for (const type of ["copy", "cut", "paste"]) {
  input.addEventListener(type, (event) => {
    if (typing) return;
    event.preventDefault();
    if (type === "paste") return sheet.paste(event.clipboardData.getData("text/plain"));
    event.clipboardData.setData("text/plain", sheet.copy());
    if (type === "cut") sheet.type("");
  });
}

for (const id of ["counter-search", "counter-filter"]) {
  $(id).addEventListener("input", () => {
    relist();
    go(0, sheet.at.column);
  });
}
$("counter-filter").addEventListener("change", counterGrid.focus);
$("counter-search").addEventListener("keydown", ({ key }) => ["Enter", "ArrowDown"].includes(key) && counterGrid.focus());

$("confirm-counters").addEventListener("click", () => sheet.confirm());
$("remove-counters").addEventListener("click", () => sheet.remove());
$("add-counter").addEventListener("click", async () => {
  const { nation, kind } = Object.fromEntries(store.game.counters.choices);
  const fields = [
    { column: "name", label: "Name" },
    { column: "kind", label: "Kind", choices: kind.filter((each) => each !== "choice").map((each) => [each, each]) },
    { column: "nation", label: "Nation", choices: [...nation, ""].map((each) => [each, each || "none"]) },
  ];
  const edit = (cells) => ({ do: "add", table: "counters", cells: { ...cells, label: cells.name }, label: `Add ${cells.name}` });
  wantedId = await ask("New counter", fields, edit);
  $("counter-search").value = "";
  counterGrid.focus();
});
