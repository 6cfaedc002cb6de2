// The Areas tab: drawing an area's outline, moving its corners, and saying what it borders.

import { ask } from "../dialog.js";
import { $, button, html, show } from "../dom.js";
import { distance } from "../map/board.js";
import { summary } from "../map/facts.js";
import { HIGHLIGHT, drawUnpictured, fill, outline, stroke } from "../map/layers.js";
import { brushesOf } from "../map/palette.js";
import { view } from "../map/view.js";
import { hold, save } from "../saving.js";
import { changed } from "../store.js";
import { addCorner, areas, cornerNear, edgeNear, pathOf, pointAt, saveOutlines, sharing, snapped } from "./corners.js";

let chosenId = "";
/** The corners of an area that is being drawn. */
let drawing = null;
/** The corners that the pointer holds: one for each area that meets there. */
let held = null;

const chosen = () => areas().find(({ id }) => id === chosenId);

function choose(id, corners = null) {
  [chosenId, drawing] = [id, corners];
  changed();
}

async function finish() {
  if (drawing.length < 3) return;
  const edit = { do: "area", board: view.board.id, rings: [drawing] };
  const fields = [
    { column: "name", label: "Name" },
    { column: "terrain", label: "Ground", choices: brushesOf("ground").map(({ id, name }) => [id, name]) },
  ];
  choose(await ask("New area", fields, (cells) => ({ ...edit, ...cells, label: `Add ${cells.name}` })));
  areaEditor.focus();
}

function toggleBorder(area, other) {
  const on = !area.neighbours.includes(other);
  area.neighbours = on ? [...area.neighbours, other] : area.neighbours.filter((id) => id !== other);
  save({ do: "join", area: area.id, other, on, label: `${on ? "Join" : "Part"} ${area.name} and ${nameOf(other)}` });
  changed();
}

function remove(area) {
  save({ do: "remove-area", area: area.id, label: `Delete ${area.name}` });
  choose("");
}

const nameOf = (id) => view.board.places.get(id)?.title ?? id;

function showCard(area) {
  if (area && document.activeElement.matches("#area-card input")) return;
  function rename({ target }) {
    save({ do: "name-area", area: area.id, name: target.value, label: `Name ${area.name}` });
    areaEditor.focus();
  }
  const border = (id) => button(`${nameOf(id)} ✕`, () => toggleBorder(area, id), { "aria-label": `Part from ${nameOf(id)}` });
  show($("area-card"), area && [
    button("✕", () => choose(""), { class: "close", "aria-label": "Close" }),
    html("h2", {}, [area.name]),
    html("label", { class: "line" }, ["Name", html("input", { value: area.name, change: rename })]),
    html("h3", {}, ["Borders"]),
    html("div", { class: "buttons" }, area.neighbours.map(border)),
    html("p", { class: "soft" }, ["Shift+click a place to add it or take it away."]),
    html("div", { class: "buttons" }, [button("Delete this area", () => remove(area))]),
  ]);
}

function drawHandles(context, corners) {
  const [path, radius] = [new Path2D(), 3.5 / view.scale];
  for (const [x, y] of corners) path.rect(x - radius, y - radius, 2 * radius, 2 * radius);
  stroke(context, path, HIGHLIGHT, 2 / view.scale);
  fill(context, path, "#fff");
}

export const areaEditor = {
  focus: () => $("pointer").focus(),

  update() {
    $("pointer").style.cursor = drawing ? "crosshair" : "grab";
    $("hint").textContent = drawing
      ? "Click each corner; they snap to other areas'. Click the first again, or press Enter. Backspace takes one back."
      : chosen()
        ? "Drag a corner, or drag from an edge to make one. Shift+click takes a corner away; Alt+drag parts it from the neighbours'."
        : "Click an area to change it.";
    const row = ({ id, name }) =>
      html("div", { class: "brush" }, [button(name, () => choose(id), { class: "pick", "aria-pressed": id === chosenId })]);
    const none = html("p", { class: "soft" }, ["This board has no areas. An area is a place of any shape, in place of hexes or over them."]);
    $("area-list").replaceChildren(...(areas().length ? areas().map(row) : [none]));
    showCard(chosen());
  },

  draw(context) {
    drawUnpictured(context, view);
    for (const { rings } of areas()) stroke(context, pathOf(rings), "#1c2024", 1.2 / view.scale);
  },

  drawPointer(context) {
    const area = chosen();
    $("under").textContent = summary(view.point && view.board.placeAt(view.point));
    if (drawing) {
      const corners = view.point ? [...drawing, snapped(view.point)] : drawing;
      outline(context, view, pathOf([corners], false));
      drawHandles(context, corners);
    } else if (area) {
      const others = area.neighbours.map((id) => view.board.places.get(id)).filter(Boolean);
      const joins = pathOf(others.map(({ x, y }) => [[area.x, area.y], [x, y]]), false);
      stroke(context, joins, "#fff", 4 / view.scale);
      stroke(context, joins, "#1d5fa8", 2 / view.scale, [6 / view.scale, 4 / view.scale]);
      outline(context, view, pathOf(area.rings));
      drawHandles(context, area.rings.flat());
    }
  },

  down(point, { shiftKey, altKey }) {
    const area = chosen();
    if (drawing || !area) return false;
    const [corner, edge] = [cornerNear([area], point), edgeNear(area, point)];
    if (corner && shiftKey) {
      const ring = area.rings.find((each) => each.includes(corner));
      if (ring.length > 3) ring.splice(ring.indexOf(corner), 1);
      saveOutlines([area]);
    } else if (shiftKey) {
      const other = view.board.placeAt(point);
      if (other && other !== area) toggleBorder(area, other.id);
    } else if (corner || edge) {
      const among = altKey ? [area] : areas();
      held = Object.assign(corner ? sharing(among, corner) : addCorner(among, edge, point), { from: point, moved: false });
      hold(true);
    }
    return Boolean(shiftKey || held);
  },

  move(point) {
    if (!held || !(held.moved ||= distance(point, held.from) * view.scale > 3)) return;
    const to = snapped(point, [...held.keys()]);
    for (const corner of held.keys()) corner.splice(0, 2, ...to);
    view.redraw();
  },

  up() {
    if (!held) return;
    if (held.moved || held.isNew) saveOutlines([...new Set(held.values())]);
    held = null;
    hold(false);
  },

  click(point) {
    if (!drawing) return choose(view.board.placeAt(point)?.id ?? "");
    if (drawing.length > 2 && distance(point, pointAt(drawing[0])) * view.scale < 9) return finish();
    drawing.push(snapped(point));
    view.redraw();
  },

  key(key) {
    if (key === "escape") choose("");
    else if (drawing && key === "enter") finish();
    else if (drawing && key === "backspace") choose("", drawing.slice(0, -1));
    else if (chosen() && key === "delete") remove(chosen());
    else return false;
    return true;
  },
};

$("add-area").addEventListener("click", () => choose("", []));
