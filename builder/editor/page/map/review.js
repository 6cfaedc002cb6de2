// Asking for proposals, and going through them from the most doubtful on.

import { $, button, counted, html, show } from "../dom.js";
import { toast } from "../notices.js";
import { save } from "../saving.js";
import { changed, groundOf, store } from "../store.js";
import { OFF_MAP, apply, confirmGround, has, isLine } from "./brushes.js";
import { brushesOf, swatch } from "./palette.js";
import { view } from "./view.js";

const CLOSE_UP = 110;
let busy = false;
let centred = "";
const skipped = new Set();

/** `brush` is what is being reviewed, with any ground standing for all; `thing` is what is being asked about. */
export const review = { brush: null, thing: "" };

function doubtfulFirst(brush) {
  const { sites, proposals } = store.game;
  const here = (thing) => thing.split(" ").every((id) => view.board.places.has(id) && sites.has(id));
  const sureness =
    brush.kind === "ground"
      ? [...proposals.sureness].filter(([id]) => sites.get(id)?.unconfirmed)
      : [...proposals.scores.get(brush.id)].map(([thing, score]) => [thing, Math.abs(score - proposals.like)]);
  return sureness.filter(([thing]) => here(thing)).sort((a, b) => a[1] - b[1]).map(([thing]) => thing);
}

export function showProposing(brush) {
  if (!view.board.picture?.artwork || !view.board.hexes.length) return show($("proposing"), null);
  const subject = brush?.item && brush.kind !== "region" ? brush : brushesOf("ground")[0];
  if (!subject) return show($("proposing"), null);
  const isGround = subject.kind === "ground";
  const waiting = doubtfulFirst(subject).length;
  const advice = waiting
    ? "Each answer is an example too, so after a few, propose again."
    : isGround
      ? "Paint five to ten hexes of every kind of ground, in different parts of the map. The rest are proposed from the picture."
      : `Mark ${subject.name} in about ten places. The rest is proposed from the picture.`;
  const label = busy ? "Reading the picture…" : waiting ? "Propose again" : "Propose the rest";
  show($("proposing"), [
    html("h3", {}, [`From the picture: ${isGround ? "ground" : subject.name}`]),
    html("p", { class: "soft" }, [advice]),
    html("div", { class: "buttons" }, [
      button(label, () => propose(subject), { id: "propose", class: !waiting && "main", disabled: busy }),
      waiting && !busy && button(`Review ${waiting.toLocaleString("en")}`, () => begin(subject), { id: "begin-review", class: "main" }),
    ]),
  ]);
}

async function propose(brush) {
  busy = true;
  review.brush = null;
  changed();
  const what = brush.kind === "ground" ? "ground" : brush.name;
  const { result } = await save({ do: "propose", board: view.board.id, terrain: brush.id, label: `Propose ${what}` });
  busy = false;
  if (result) toast(result);
  changed();
}

function begin(brush) {
  skipped.clear();
  review.brush = brush;
  centred = "";
  changed();
}

export function endReview() {
  review.brush = null;
  changed();
}

export function showReview() {
  const brush = store.terrain.has(review.brush?.id) ? review.brush : null;
  const waiting = brush ? doubtfulFirst(brush) : [];
  review.thing = waiting.find((thing) => !skipped.has(thing)) ?? "";
  if (!review.thing) {
    review.brush = null;
    return show($("review"), null);
  }
  const { thing } = review;
  if (centred !== thing) {
    const ends = view.board.pair(thing) ?? Array(2).fill(view.board.places.get(thing));
    view.centreOn({ x: (ends[0].x + ends[1].x) / 2, y: (ends[0].y + ends[1].y) / 2 }, centred ? 0 : CLOSE_UP);
    centred = thing;
  }
  const proposed = brush.kind === "ground" ? waiting : waiting.filter((each) => has(brush, each));
  const confirmAll = () => (brush.kind === "ground" ? confirmGround(proposed) : apply(brush, proposed, true));
  show($("review"), [
    button("✕", endReview, { class: "close", "aria-label": "Stop reviewing" }),
    html("h2", {}, [question(brush, thing)]),
    html("p", { class: "soft" }, [`${waiting.length.toLocaleString("en")} to go, the most doubtful first.`]),
    html("div", { class: "choices" }, answers().map(({ key, label, act, proposed }) =>
      button([...label, html("span", { class: "gap" }), proposed && html("kbd", {}, ["Enter"]), key && html("kbd", {}, [key.toUpperCase()])], act, { class: proposed && "main" }),
    )),
    html("div", { class: "buttons" }, [
      button(["Skip ", html("kbd", {}, ["S"])], skip),
      proposed.length && button(`Confirm all ${counted(proposed.length, "proposal")}`, confirmAll, { id: "confirm-all" }),
    ]),
  ]);
}

function question(brush, thing) {
  if (brush.kind === "ground") return `What is hex ${thing}?`;
  return isLine(brush) ? `${brush.name} between ${thing.replace(" ", " and ")}?` : `${brush.name} in ${thing}?`;
}

function answers() {
  const { brush, thing } = review;
  if (brush.kind === "ground") {
    return [...brushesOf("ground"), ...(view.board.filled ? [] : [OFF_MAP])].map((ground, index) => ({
      key: ground === OFF_MAP ? "0" : index < 9 && `${index + 1}`,
      label: [swatch(ground), ground.name],
      act: () => apply(ground, [thing], true),
      proposed: groundOf(store.game.sites.get(thing)) === ground.id,
    }));
  }
  return [true, false].map((on) => ({
    key: on ? "y" : "n",
    label: [on ? "Yes" : "No"],
    act: () => apply(brush, [thing], on),
    proposed: has(brush, thing) === on,
  }));
}

function skip() {
  skipped.add(review.thing);
  changed();
}

/** Whether the key answered the question. */
export function answerBy(key) {
  if (!review.thing) return false;
  const act = key === "s" ? skip : answers().find((answer) => answer.key === key || (key === "enter" && answer.proposed))?.act;
  act?.();
  return Boolean(act);
}
