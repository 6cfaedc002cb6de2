// The list of what can be painted, and the forms that add to it.

import { ask } from "../dialog.js";
import { $, button, html } from "../dom.js";
import { store } from "../store.js";
import { OFF_MAP } from "./brushes.js";
import { colourOf } from "./colours.js";

const GROUPS = [
  ["ground", "Ground", "ground, which covers a hex"],
  ["feature", "Features", "feature, such as a town"],
  ["hexside", "Hexsides", "hexside, such as a river"],
  ["route", "Routes", "route, such as a road"],
  ["region", "Regions", "region"],
];
const COST_HELP = {
  ground: "Movement points to enter, or P if prohibited",
  feature: "Leave blank if the ground decides",
  hexside: "Extra points to cross, or P if prohibited",
  route: "Points for each hex along it, such as 1/2",
};

export function brushesOf(kind) {
  const items = kind === "region" ? store.game.regions : store.game.terrain.filter((each) => each.kind === kind);
  return items.filter(({ id }) => id !== store.game.blank).map((item) => ({ kind, id: item.id, name: item.name, item }));
}

export const swatch = ({ kind, item }) => html("span", { class: `swatch ${kind}`, style: item && `background: ${colourOf(item)}` });

/** `chosen` and what is passed to `choose` are a kind and an id. */
export function showPalette(board, chosen, choose) {
  const counts = tally(board);
  const row = (brush, index) =>
    html("div", { class: "brush" }, [
      button(
        [
          swatch(brush),
          html("span", { class: "name" }, [brush.name]),
          html("span", { class: "soft" }, [counts.get(brush.item)?.toLocaleString("en")]),
          brush.kind === "ground" && index < 9 && html("kbd", {}, [`${index + 1}`]),
        ],
        () => choose(brush),
        { class: "pick", "data-brush": `${brush.kind} ${brush.id}`.trim(), "aria-pressed": chosen?.kind === brush.kind && chosen.id === brush.id },
      ),
      brush.item ? button("✎", () => change(brush), { class: "change", "aria-label": `Change ${brush.name}` }) : html("span", { class: "change" }),
    ]);
  const focused = document.activeElement.dataset.brush;
  $("palette").replaceChildren(
    ...GROUPS.flatMap(([kind, heading, what]) => [
      html("h3", {}, [heading, button("+ Add", () => add(kind, what, choose), { "aria-label": `Add ${kind}` })]),
      ...[...brushesOf(kind), ...(kind === "ground" && board.hexes.length && !board.filled ? [OFF_MAP] : [])].map(row),
    ]),
  );
  if (focused) $("palette").querySelector(`[data-brush="${CSS.escape(focused)}"]`)?.focus();
}

function tally(board) {
  const counts = new Map();
  const count = (item) => item && counts.set(item, (counts.get(item) ?? 0) + 1);
  for (const id of board.places.keys()) {
    store.game.sites.get(id)?.terrain.forEach((each) => count(store.terrain.get(each)));
    store.game.sites.get(id)?.regions.forEach((each) => count(store.regions.get(each)));
  }
  for (const [id, there] of store.game.lines) {
    for (const name of there.keys()) if (board.pair(name)) count(store.terrain.get(id));
  }
  return counts;
}

function fieldsOf(kind, cells) {
  const styles = store.game.styles.filter((style) => style.kind === kind).map(({ word }) => word);
  const looks = [...new Set([cells.style ?? "", ...styles])].map((word) => [word, word || "whatever suits its name"]);
  const fields =
    kind === "region"
      ? [{ column: "kind", label: "Kind", choices: [["country", "Country: its border is drawn"], ["zone", "Zone: only for the rules"]] }]
      : [
          { column: "style", label: "Drawn as", choices: looks },
          { column: "cost", label: "Movement cost", help: COST_HELP[kind] },
          ...(kind === "route" ? [] : [{ column: "shift", label: "Combat shift", help: "Columns: -1 helps the defender" }]),
        ];
  return [{ column: "name", label: "Name" }, ...fields].map((field) => ({ ...field, value: cells[field.column] }));
}

const tableOf = (kind) => (kind === "region" ? "regions" : "terrain");

async function add(kind, what, choose) {
  const id = await ask(`New ${what}`, fieldsOf(kind, kind === "ground" ? { cost: "1" } : {}), (cells) => ({
    do: "add",
    table: tableOf(kind),
    cells: { kind, ...cells },
    label: `Add ${cells.name}`,
  }));
  if (id) choose({ kind, id });
}

function change({ kind, id, name, item }) {
  const old = { ...(item.cells ?? { kind: item.kind }), name };
  ask(`Change ${name}`, fieldsOf(kind, old), (cells) => ({
    do: "cells",
    table: tableOf(kind),
    rows: { [id]: Object.fromEntries(Object.entries(cells).filter(([column, text]) => text !== (old[column] ?? ""))) },
    label: `Change ${name}`,
  }));
}
