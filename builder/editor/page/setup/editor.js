// The Set-up tab: dragging counters between the tray and the map.

import { $, button, html, offer, show } from "../dom.js";
import { summary } from "../map/facts.js";
import { drawUnpictured, fill, letter, outline, stroke } from "../map/layers.js";
import { view } from "../map/view.js";
import { hold } from "../saving.js";
import { changed, store } from "../store.js";
import { SIZE, change, faceOf, laidOut, scenario } from "./pieces.js";
import { chosenScenario } from "./scenarios.js";
import { showTray } from "./tray.js";

const images = new Map();
let selected = null;
/** A piece that was clicked in the tray, and goes where the next click is. */
let inHand = null;
let carried = [];

function imageOf(piece) {
  const address = faceOf(piece);
  if (!images.has(address)) images.set(address, Object.assign(new Image(), { src: address, onload: () => view.redraw("map") }));
  return images.get(address);
}

function targetAt(point) {
  const place = point && view.board.placeAt(point);
  return place && (place.kind !== "hex" || store.game.sites.has(place.id)) ? place : null;
}

function put(pieces, place) {
  selected = pieces.at(-1);
  inHand = null;
  if (pieces.some(({ where }) => where !== place.id)) change(pieces, { where: place.id });
}

/** Follows the pointer until it is let go. If it never moves, that is a click. */
function carry(pieces, start, clicked) {
  const side = `${Math.max(SIZE * view.scale, 40)}px`;
  const ghost = html("img", { class: "carried", src: faceOf(pieces.at(-1)), style: `width: ${side}; height: ${side}` });
  const until = new AbortController();
  const overMap = (event) => document.elementFromPoint(event.clientX, event.clientY) === $("pointer");
  function move(event) {
    if (!carried.length && Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) < 5) return;
    if (!carried.length) document.body.append(ghost);
    carried = pieces;
    Object.assign(ghost.style, { left: `${event.clientX}px`, top: `${event.clientY}px` });
    view.point = overMap(event) ? view.pointOf(event) : null;
    view.redraw();
  }
  function drop(event) {
    until.abort();
    ghost.remove();
    const place = overMap(event) && targetAt(view.pointOf(event));
    const onTray = document.elementFromPoint(event.clientX, event.clientY)?.closest("#setup-panel");
    if (event.type === "pointercancel") selected = null;
    else if (!carried.length) clicked();
    else if (place) put(pieces, place);
    else if (onTray && !start.target.closest("#tray")) change(pieces, null);
    carried = [];
    hold(false);
    changed();
  }
  hold(true);
  start.preventDefault();
  for (const [type, listener] of [["pointermove", move], ["pointerup", drop], ["pointercancel", drop]]) {
    addEventListener(type, listener, { signal: until.signal });
  }
}

function pick(piece) {
  inHand = inHand?.counter === piece.counter ? null : piece;
  selected = scenario().pieces.includes(inHand) ? inHand : null;
  changed();
}

const flip = (piece) => store.counters.get(piece.counter).faces.length > 1 && change([piece], { face: piece.face ? "" : "back" });

function pieceCard(piece) {
  const { name, faces } = store.counters.get(piece.counter);
  const setTurn = ({ target }) => {
    change([piece], { turn: target.value });
    $("pointer").focus();
  };
  return html("div", { class: `piece${piece === selected ? " chosen" : ""}` }, [
    html("img", { src: faceOf(piece), alt: "", pointerdown: (event) => carry([piece], event, () => (selected = piece)) }),
    html("b", {}, [name]),
    html("div", { class: "buttons" }, [
      html("input", { value: piece.turn, placeholder: "Turn", inputmode: "numeric", title: "The turn that it arrives, if not at the start", "aria-label": `Turn that ${name} arrives`, change: setTurn }),
      faces.length > 1 && button("Flip", () => flip(piece)),
      button("Take out", () => change([piece], null)),
    ]),
  ]);
}

/** A piece of the game that has just been fetched, in place of its like from before. */
function again(old) {
  const { pieces } = scenario();
  const isLike = (piece) => ["counter", "where", "turn", "face"].every((cell) => piece[cell] === old[cell]);
  return old && (pieces.includes(old) ? old : pieces.find(isLike));
}

export const setupEditor = {
  focus: () => $("pointer").focus(),

  update() {
    offer($("scenario"), store.game.scenarios, chosenScenario());
    selected = again(selected);
    inHand = again(inHand) ?? (inHand && !inHand.where && store.counters.has(inHand.counter) ? inHand : null);
    $("pointer").style.cursor = inHand ? "copy" : "grab";
    $("hint").textContent = inHand
      ? `Click where ${store.counters.get(inHand.counter).name} goes.`
      : "Drag counters onto the map, about it, or back to the tray. Shift drags a whole stack. F flips, Delete takes out.";
    showTray(view.board, inHand, (piece, event) => carry([piece], event, () => pick(piece)), pick);
    if (document.activeElement.matches("#stack-card input")) return;
    const stack = selected && scenario().pieces.filter(({ where }) => where === selected.where).reverse();
    show($("stack-card"), stack && [
      button("✕", () => this.key("escape"), { class: "close", "aria-label": "Close" }),
      html("h2", {}, [summary(view.board.places.get(selected.where)).split(" · ")[0] || selected.where || "In its tray"]),
      ...stack.map(pieceCard),
    ]);
  },

  draw(context) {
    drawUnpictured(context, view);
    for (const spot of laidOut(view.board).filter((each) => view.sees(each) && !carried.includes(each.piece))) {
      const { piece, x, y } = spot;
      const [image, square] = [imageOf(piece), new Path2D()];
      square.rect(x, y, SIZE, SIZE);
      fill(context, square, "#d9d4c7");
      if (image.complete && image.naturalWidth) context.drawImage(image, x, y, SIZE, SIZE);
      if (piece === selected) outline(context, view, square);
      else stroke(context, square, "#000a", 1 / view.scale);
      if (piece.turn || piece.event) {
        fill(context, new Path2D(`M${x - 0.06} ${y - 0.08}h.36v.22h-.36z`), "#22272b");
        letter(context, view, piece.turn ? `T${piece.turn}` : "later", { x: x + 0.12, y: y + 0.04 }, view.scale * 0.17, "#fff", 0.34);
      }
    }
  },

  drawPointer(context) {
    const [place, path] = [targetAt(view.point), new Path2D()];
    if (place && (carried.length || inHand)) view.board.trace(path, place);
    outline(context, view, path);
    $("under").textContent = summary(place);
  },

  down(point, event) {
    const covers = ({ x, y }) => point.x >= x && point.x <= x + SIZE && point.y >= y && point.y <= y + SIZE;
    const piece = !inHand && laidOut(view.board).findLast(covers)?.piece;
    if (!piece) return false;
    const stack = scenario().pieces.filter(({ where }) => where === piece.where);
    carry(event.shiftKey ? stack : [piece], event, () => (selected = piece));
    return true;
  },

  move() {},
  up() {},

  click(point) {
    if (inHand && targetAt(point)) put([inHand], targetAt(point));
    else selected = null;
    changed();
  },

  key(key) {
    if (key === "escape") selected = inHand = null;
    else if (key === "enter" && inHand && targetAt(view.point)) put([inHand], targetAt(view.point));
    else if (selected && key === "f") flip(selected);
    else if (selected && ["delete", "backspace"].includes(key)) change([selected], null);
    else return false;
    changed();
    return true;
  },
};

$("scenario").addEventListener("change", () => setupEditor.key("escape"));
$("tray-search").addEventListener("input", () => changed());
