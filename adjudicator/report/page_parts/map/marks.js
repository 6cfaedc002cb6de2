// Rings, tints and arrows.

import { draw } from "../dom.js";
import { ringsOf } from "./geometry.js";

/**
 * @param {Mark[]} marks
 * @param {Board} board
 * @param {(id: string) => Place | undefined} here A place, if it is on this board.
 * @param {{under: Element, over: Element}} layers Below and above the pieces.
 */
export function drawMarks(marks, board, here, layers) {
  layers.under.replaceChildren();
  layers.over.replaceChildren();
  for (const mark of marks) {
    if (mark.shape === "arrow") {
      const places = mark.places.flatMap((id) => here(id) ?? []);
      const width = board.hex / (mark.thin ? 18 : 11);
      if (places.length > 1)
        arrow(
          places,
          board,
          width,
          draw("g", { class: `arrow ${mark.kind}` }, mark.under ? layers.under : layers.over),
        );
      continue;
    }
    const place = here(mark.place);
    if (!place) continue;
    const shaded = mark.shape === "shade";
    const group = draw("g", { class: mark.kind, "data-place": mark.place }, shaded ? layers.under : layers.over);
    for (const ring of ringsOf(place, board, 0.95)) {
      if (!shaded) draw("polygon", { class: "casing", points: ring.join(" "), "stroke-width": 15 }, group);
      draw("polygon", { class: mark.shape, points: ring.join(" ") }, group);
    }
    if (mark.word) {
      const y = place.y + board.hex * (shaded ? 0.09 : 0.8);
      draw("text", { class: `word ${mark.kind}`, x: place.x, y, "font-size": board.hex / 4 }, layers.over).textContent =
        mark.word;
    }
  }
  // No ring is to run over another's word.
  layers.over.append(...layers.over.querySelectorAll("text"));
}

/**
 * @param {Place[]} places
 * @param {Board} board
 * @param {number} width
 * @param {Element} group
 */
function arrow(places, board, width, group) {
  const [from, to] = places.slice(-2);
  const angle = Math.atan2(to.y - from.y, to.x - from.x);
  /** @type {(along: number, aside?: number) => Point} */
  const back = (along, aside = 0) => [
    to.x - along * Math.cos(angle) - aside * Math.sin(angle),
    to.y - along * Math.sin(angle) + aside * Math.cos(angle),
  ];
  const tip = board.counter * 0.3;
  const neck = tip + width * 3;
  const line = [...places.slice(0, -1).map(({ x, y }) => [x, y]), back(neck)].join(" ");
  draw("polyline", { class: "casing", points: line, "stroke-width": width * 1.6 }, group);
  draw(
    "polygon",
    { class: "head", points: [back(tip), back(neck, width * 1.8), back(neck, -width * 1.8)].join(" ") },
    group,
  );
  draw("polyline", { class: "route", points: line, "stroke-width": width }, group);
}

/**
 * @param {Ruling} ruling
 * @returns {Mark[]}
 */
export function marksOfRuling({ verdict, code, places, route, couldStop }) {
  const kind = code === "supply.out" ? "cut-off" : verdict;
  /** @type {Mark[]} */
  const marks = [{ shape: "arrow", kind: verdict, places: route }];
  for (const place of places) if (place !== couldStop) marks.push({ shape: "ring", kind, place });
  if (couldStop) marks.push({ shape: "ring", kind: "could-stop", place: couldStop, word: "could stop here" });
  return marks;
}

/**
 * @param {AnswerMarks} answer
 * @returns {Mark[]}
 */
export function marksOfAnswer({ shaded, ringed, arrows }, arrowKind = "supply-line") {
  /** @type {Mark[]} */
  const marks = [];
  for (const [place, word] of Object.entries(shaded)) marks.push({ shape: "shade", kind: "reach", place, word });
  for (const places of arrows) marks.push({ shape: "arrow", kind: arrowKind, places, thin: true });
  for (const place of ringed) marks.push({ shape: "ring", kind: "illegal", place });
  return marks;
}

/** @param {Mark[]} marks */
export function placesOf(marks) {
  return marks.flatMap((mark) => (mark.shape === "arrow" ? mark.places : mark.place));
}
