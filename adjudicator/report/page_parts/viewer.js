"use strict";
// Users' words reach the page through textContent alone.
const $ = (id) => document.getElementById(id);
const view = { x: 0, y: 0, zoom: 1 };
const onTable = new Map();
const pieceNodes = new Map();
const layers = {};
let data, pictures, board, frame = -1, chosen = null;

function draw(tag, attributes, parent) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  parent.append(node);
  return node;
}

const pictureOf = (svg) => URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
const isHere = (id) => data.places[id] && data.boards[data.places[id][0]] === board;
const centreOf = (id) => data.places[id].slice(1, 3);

// Panning and zooming.

function look() {
  $("board").style.transform = `translate(${view.x}px, ${view.y}px) scale(${view.zoom})`;
}

function zoomBy(factor, x = $("view").clientWidth / 2, y = $("view").clientHeight / 2) {
  const zoom = Math.min(3, Math.max(0.03, view.zoom * factor));
  view.x = x - ((x - view.x) * zoom) / view.zoom;
  view.y = y - ((y - view.y) * zoom) / view.zoom;
  view.zoom = zoom;
  look();
}

function lookAt(left, top, width, height, closest = 3) {
  const { clientWidth, clientHeight } = $("view");
  view.zoom = Math.min(clientWidth / width, clientHeight / height, closest);
  // No empty space beside a board that could fill the window.
  const onBoard = (at, spare) => (spare > 0 ? at : Math.min(0, Math.max(spare, at)));
  view.x = onBoard(clientWidth / 2 - (left + width / 2) * view.zoom, clientWidth - board.width * view.zoom);
  view.y = onBoard(clientHeight / 2 - (top + height / 2) * view.zoom, clientHeight - board.height * view.zoom);
  look();
}

function fit() {
  const [left, top, width, height] = board.field;
  if (width) lookAt(0, 0, width + 2 * left, height + 2 * top);
  else lookAt(0, 0, board.width, board.height);
}

function lookAtPlaces(ids, onlyIfUnseen) {
  const known = ids.filter((id) => data.places[id]);
  if (!known.length) return;
  showBoard(data.boards[data.places[known[0]][0]]);
  const points = known.filter(isHere).map(centreOf);
  const within = (at, size) => at > 20 && at < size - 20;
  const seen = ([x, y]) =>
    within(x * view.zoom + view.x, $("view").clientWidth) && within(y * view.zoom + view.y, $("view").clientHeight);
  if (onlyIfUnseen && points.every(seen)) return;
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const margin = 1.6 * board.hex, left = Math.min(...xs) - margin, top = Math.min(...ys) - margin;
  lookAt(left, top, Math.max(...xs) + margin - left, Math.max(...ys) + margin - top, onlyIfUnseen ? view.zoom : 90 / board.hex);
}

function followPointers() {
  const down = new Map();
  let travelled = 0;
  const spot = (event) => {
    const corner = $("view").getBoundingClientRect();
    return [event.clientX - corner.left, event.clientY - corner.top];
  };
  $("view").addEventListener("pointerdown", (event) => {
    if (event.target.closest("#tools, #stack")) return;
    $("view").setPointerCapture(event.pointerId);
    if (!down.size) travelled = 0;
    down.set(event.pointerId, spot(event));
  });
  $("view").addEventListener("pointermove", (event) => {
    if (!down.has(event.pointerId)) return;
    const [x, y] = spot(event), [oldX, oldY] = down.get(event.pointerId);
    const other = [...down].find(([id]) => id !== event.pointerId)?.[1];
    travelled += Math.hypot(x - oldX, y - oldY);
    view.x += (x - oldX) / down.size;
    view.y += (y - oldY) / down.size;
    const apart = (fromX, fromY) => Math.hypot(fromX - other[0], fromY - other[1]) || 1;
    if (other) zoomBy(apart(x, y) / apart(oldX, oldY), (x + other[0]) / 2, (y + other[1]) / 2);
    look();
    down.set(event.pointerId, [x, y]);
  });
  for (const kind of ["pointerup", "pointercancel"]) {
    $("view").addEventListener(kind, (event) => {
      if (down.delete(event.pointerId) && travelled < 5) showStack(...spot(event));
    });
  }
  $("view").addEventListener("wheel", (event) => {
    if (event.target.closest("#stack")) return;
    event.preventDefault();
    zoomBy(Math.exp(-Math.sign(event.deltaY) * Math.min(Math.abs(event.deltaY), 100) / 400), ...spot(event));
  }, { passive: false });
}

// The pieces.

function showBoard(wanted) {
  if (wanted === board) return;
  board = wanted;
  $("boards").selectedIndex = data.boards.indexOf(board);
  $("map").src = board.picture ??= pictureOf(board.svg);
  for (const node of [$("map"), $("overlay")]) {
    node.setAttribute("width", board.width);
    node.setAttribute("height", board.height);
  }
  fit();
  drawPieces();
  drawMarks();
}

function stacks() {
  const found = new Map();
  for (const [number, piece] of onTable) {
    if (isHere(piece[0])) found.set(piece[0], [...(found.get(piece[0]) ?? []), number]);
  }
  return found;
}

function standing(id, index, count) {
  const [, x, y, room] = data.places[id], size = board.counter;
  if (room <= board.hex) {
    const shift = (index - (count - 1) / 2) * Math.min(size / 9, size / 3 / count);
    return [x + shift, y - shift];
  }
  const across = Math.min(count, Math.max(Math.floor(room / size / 1.1), Math.ceil(count / 2)));
  const pitch = Math.min(size * 1.1, (room - size * 1.2) / Math.max(across - 1, 1));
  const row = Math.floor(index / across) - (count > across ? 0.5 : 0);
  return [x + ((index % across) - (across - 1) / 2) * pitch, y + row * size * 1.05];
}

function drawPieces() {
  const size = board.counter, kept = new Set();
  for (const [id, numbers] of stacks()) {
    numbers.forEach((number, index) => {
      const piece = onTable.get(number), [, face, name, badges] = piece;
      const node = pieceNodes.get(number) ?? draw("g", { class: "piece" }, layers.pieces);
      if (node.shows !== piece) {
        node.replaceChildren();
        draw("title", {}, node).textContent = name;
        draw("rect", { class: "shadow", x: 3, y: 4, width: size, height: size, rx: 5 }, node);
        draw("image", { href: pictures[face], width: size, height: size }, node);
        badges.forEach((badge, n) =>
          draw("image", { href: pictures[badge], x: size * (0.68 - 0.44 * n), y: -size * 0.12, width: size * 0.44, height: size * 0.44 }, node));
        node.shows = piece;
        node.dataset.place = id;
      }
      const [x, y] = standing(id, index, numbers.length);
      node.style.transform = `translate(${x - size / 2}px, ${y - size / 2}px)`;
      if (index && pieceNodes.get(numbers[index - 1]).compareDocumentPosition(node) & Node.DOCUMENT_POSITION_PRECEDING) {
        layers.pieces.append(node);
      }
      pieceNodes.set(number, node);
      kept.add(number);
    });
  }
  for (const [number, node] of pieceNodes) {
    if (!kept.has(number)) {
      node.remove();
      pieceNodes.delete(number);
    }
  }
}

function showStack(screenX, screenY) {
  const x = (screenX - view.x) / view.zoom, y = (screenY - view.y) / view.zoom;
  const isUnder = ([id]) => Math.abs(centreOf(id)[0] - x) < data.places[id][3] / 2 && Math.abs(centreOf(id)[1] - y) < board.hex / 2;
  const found = [...stacks()].find(isUnder);
  $("stack").hidden = !found;
  if (!found) return;
  const heading = Object.assign(document.createElement("b"), { textContent: data.places[found[0]][4] });
  $("stack").replaceChildren(heading, ...found[1].reverse().map((number) => {
    const [, face, name] = onTable.get(number), row = document.createElement("div");
    row.append(Object.assign(new Image(), { src: pictures[face], alt: "" }), name);
    return row;
  }));
}

// Routes, rings and supply lines.

function outline(id, kind, parent) {
  const [x, y] = centreOf(id), radius = (board.hex / Math.sqrt(3)) * 0.95;
  const corner = (n) => {
    const angle = (Math.PI / 3) * (n + (board.pointy ? 0.5 : 0));
    return [x + radius * Math.cos(angle), y + radius * Math.sin(angle)];
  };
  draw("polygon", { class: kind, points: [0, 1, 2, 3, 4, 5].map(corner).join(" ") }, parent);
}

function mark(id, kind, word, shape = "ring") {
  if (!isHere(id)) return;
  outline(id, shape, draw("g", { class: kind, "data-place": id }, shape === "shade" ? layers.under : layers.over));
  if (!word) return;
  const [x, y] = centreOf(id), below = shape === "shade" ? 0.09 : 0.8;
  draw("text", { class: `word ${kind}`, x, y: y + board.hex * below }, layers.over).textContent = word;
}

function arrow(ids, kind, width = board.hex / 11) {
  const points = ids.filter(isHere).map(centreOf);
  if (points.length < 2) return;
  const group = draw("g", { class: `arrow ${kind}` }, kind === "supply-line" ? layers.under : layers.over);
  const [toX, toY] = points.pop(), [fromX, fromY] = points.at(-1), angle = Math.atan2(toY - fromY, toX - fromX);
  const back = (along, aside = 0) =>
    [toX - along * Math.cos(angle) - aside * Math.sin(angle), toY - along * Math.sin(angle) + aside * Math.cos(angle)];
  const short = board.counter * 0.3, neck = short + width * 3, line = [...points, back(neck)].join(" ");
  draw("polyline", { class: "casing", points: line, "stroke-width": width * 1.6 }, group);
  draw("polygon", { class: "head", points: [back(short), back(neck, width * 1.8), back(neck, -width * 1.8)].join(" ") }, group);
  draw("polyline", { class: "route", points: line, "stroke-width": width }, group);
}

function drawRuling({ verdict, code, places, route, couldStop }) {
  arrow(route, verdict);
  if (verdict !== "legal" || !route.length) places.forEach((id) => mark(id, code === "supply.out" ? "cut-off" : verdict));
  if (couldStop) mark(couldStop, "could-stop", "could stop here");
}

function drawMarks() {
  layers.under.replaceChildren();
  layers.over.replaceChildren();
  const shown = data.frames[frame];
  if (!shown) return;
  if ($("supply").checked) {
    const occupied = stacks(), lines = data.frames.slice(0, frame + 1).findLast((each) => each.lines)?.lines ?? [];
    lines.filter((line) => occupied.has(line[0])).forEach((line) => arrow(line, "supply-line", board.hex / 20));
  }
  if (!data.answer) shown.out.forEach((id) => mark(id, "cut-off", "cut off"));
  shown.attacks.forEach((pair) => arrow(pair, "attack", board.hex / 16));
  (chosen ? [chosen] : data.rulings.filter((ruling) => ruling.frame === frame)).forEach(drawRuling);
  if (data.answer) {
    Object.entries(data.answer.shaded).forEach(([id, word]) => mark(id, "reach", word, "shade"));
    data.answer.arrows.forEach((line) => arrow(line, "supply-line", board.hex / 16));
    data.answer.ringed.forEach((id) => mark(id, "illegal"));
  }
}

// Stepping.

function go(wanted, ruling = null) {
  wanted = Math.max(0, Math.min(data.frames.length - 1, wanted));
  if (wanted < frame) {
    onTable.clear();
    frame = -1;
  }
  while (frame < wanted) {
    for (const [number, piece] of Object.entries(data.frames[++frame].pieces)) {
      onTable.delete(number);
      if (piece) onTable.set(number, piece);
    }
  }
  const shown = data.frames[frame];
  chosen = ruling;
  $("slider").value = frame;
  $("stack").hidden = true;
  $("where").textContent = `${shown.log}${shown.step > 0 ? `, step ${shown.step}` : ""} · ${shown.phase}`;
  $("caption").textContent = shown.caption;
  for (const button of document.querySelectorAll("[data-ruling]")) {
    const own = data.rulings[button.dataset.ruling];
    button.classList.toggle("shown", ruling ? own === ruling : own.frame === frame);
  }
  drawPieces();
  drawMarks();
}

function step(by) {
  go(frame + by);
  const { step: number, pieces } = data.frames[frame];
  if (number > 0) lookAtPlaces(Object.values(pieces).filter(Boolean).map((piece) => piece[0]), true);
}

function showRuling(ruling) {
  if (ruling.code.startsWith("supply.")) $("supply").checked = true;
  go(ruling.frame, ruling);
  lookAtPlaces([...ruling.places, ...ruling.route], false);
}

function nextFault() {
  const faults = data.rulings.filter((ruling) => ruling.verdict === "illegal");
  const next = faults.includes(chosen) ? faults[faults.indexOf(chosen) + 1] : faults.find((ruling) => ruling.frame > frame);
  if (!faults.length) return;
  showRuling(next ?? faults[0]);
  document.querySelector(".ruling.shown").scrollIntoView({ block: "nearest" });
}

function listen() {
  const keys = {
    ArrowRight: () => step(1), ArrowLeft: () => step(-1), Home: () => go(0), End: () => go(Infinity),
    f: nextFault, s: () => $("supply").click(), "+": () => zoomBy(1.4), "=": () => zoomBy(1.4), "-": () => zoomBy(1 / 1.4), 0: fit,
  };
  addEventListener("keydown", (event) => {
    const action = keys[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey || event.target === $("boards")) return;
    event.preventDefault();
    action();
  });
  const buttons = { forward: "ArrowRight", back: "ArrowLeft", fault: "f", "zoom-in": "+", "zoom-out": "-", fit: 0 };
  for (const [id, key] of Object.entries(buttons)) $(id).onclick = keys[key];
  $("slider").oninput = () => go(Number($("slider").value));
  $("supply").onchange = drawMarks;
  $("boards").onchange = () => showBoard(data.boards[$("boards").selectedIndex]);
  for (const button of document.querySelectorAll("[data-ruling]")) {
    button.onclick = () => showRuling(data.rulings[button.dataset.ruling]);
  }
  followPointers();
}

async function start() {
  const bytes = Uint8Array.from(atob($("packed").textContent), (letter) => letter.charCodeAt(0));
  data = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  pictures = data.pictures.map(pictureOf);
  data.rulings = data.rulings.map(([log, number, verdict, code, places, route, couldStop]) => ({
    verdict, code, places, route, couldStop,
    frame: Math.max(0, data.frames.findLastIndex((each) => each.log === log && each.step >= 0 && each.step <= number)),
  }));
  for (const name of ["under", "pieces", "over"]) layers[name] = draw("g", { id: name }, $("overlay"));
  $("boards").append(...data.boards.map((each) => new Option(each.name)));
  $("boards").hidden = data.boards.length < 2;
  $("stepper").hidden = Boolean(data.answer);
  $("slider").max = data.frames.length - 1;
  $("fault").hidden = !data.rulings.some((ruling) => ruling.verdict === "illegal");
  $("supply-switch").hidden = !data.frames.some((each) => each.lines?.length);
  listen();
  showBoard(data.boards[0]);
  go(Infinity);
  if (data.answer) lookAtPlaces([...Object.keys(data.answer.shaded), ...data.answer.ringed, ...data.answer.arrows.flat()], false);
  document.body.dataset.ready = "yes";
}

start();
