// Draws a game as Python shows it: on the map, and in the panel.

import { byId, element } from "../../../report/page_parts/dom.js";
import { buttonOf, groupOf, lineOf, oddsOf, tallyOf } from "./choices.js";

const LINES_KEPT = 300;
const SMALL = "(max-width: 800px), (max-height: 500px)";

export class Table {
  /** @type {StoryLine[]} This phase's, and the last one's if this has none yet. */
  #recent = [];
  /** @type {Record<string, string>} */
  #objectives = {};
  /** @type {string | undefined} */
  #target;
  #map;
  #colours;
  #press;

  /**
   * @param {import("../main.js").App} app
   * @param {(number: number) => void} press
   */
  constructor({ map, kit }, press) {
    this.#map = map;
    this.#press = press;
    this.#colours = new Map(kit.sides.map(({ id, colour }) => [id, colour]));
  }

  /**
   * @param {Shown} shown
   * @param {HTMLElement[]} more Buttons that are the page's own.
   */
  draw(shown, more) {
    const focused = document.activeElement;
    const isNew = shown.prompt !== byId("play-prompt").textContent || shown.odds?.target !== this.#target;
    this.#target = shown.odds?.target;
    this.#tell(shown);
    this.#mark(shown);
    /** @type {(choice: Choice) => HTMLElement} */
    const button = (choice) => buttonOf(choice, (name) => this.#map.pictureOf(name), this.#press);
    const groups = shown.groups.filter(({ title }) => title !== "end").map((group) => groupOf(group, button));
    const ends = shown.groups.flatMap(({ title, options }) => (title === "end" ? options.map(button) : []));
    byId("play-table").dataset.status = shown.status;
    byId("play-table").style.setProperty("--side", this.#colours.get(shown.side) || "var(--frame)");
    byId("play-turn").textContent = shown.phase;
    byId("play-prompt").textContent = shown.prompt;
    const picked = shown.picked ? [element("img", { src: this.#map.pictureOf(shown.picked), alt: "" })] : [];
    byId("play-hint").replaceChildren(...picked, ...(shown.hint ? [shown.hint] : []));
    byId("play-refusal").textContent = shown.refusal;
    byId("play-odds").replaceChildren(...(shown.odds ? oddsOf(shown.odds) : []));
    byId("play-choices").replaceChildren(element("div", { className: "choices" }, ...more), ...groups);
    byId("play-end").replaceChildren(...ends);
    byId("play-undo", HTMLButtonElement).disabled = !shown.canUndo;
    byId("play-clear", HTMLButtonElement).disabled = !shown.focused;
    byId("play-next").hidden = byId("play-hex").hidden = shown.status !== "deciding";
    if (shown.tallies) byId("play-tallies").replaceChildren(...shown.tallies.map(tallyOf));
    if (focused === document.body || !focused?.isConnected) refocus(focused);
    // On a small screen the panel is short, and the question must be the first thing in it.
    if (isNew) (matchMedia(SMALL).matches ? byId("play-prompt") : byId("top")).scrollIntoView();
    if (shown.refusal) byId("play-refusal").scrollIntoView({ block: "nearest" });
  }

  /** @param {Shown} shown */
  #tell({ story: { anew, lines } }) {
    const list = byId("play-story");
    if (anew) {
      list.replaceChildren();
      this.#recent = [];
    }
    for (const line of lines.slice(-LINES_KEPT)) {
      const onclick = () => this.#map.follow([...line.places, ...line.route]);
      const item = element("li", { className: line.kind, onclick }, ...lineOf(line));
      item.style.setProperty("--side", this.#colours.get(line.side) || "var(--rule)");
      item.dataset.topic = line.topic;
      if (line.replaces) {
        for (const old of list.querySelectorAll("li")) if (old.dataset.topic === line.replaces) old.remove();
        // Their trails stay.
        this.#recent = this.#recent.map((old) => (old.topic === line.replaces ? { ...old, text: "" } : old));
      }
      list.append(item);
      // The trails of one side's moves stay until the other side has moved.
      const isMove = line.route.length && !line.topic.startsWith("result");
      if (isMove && this.#recent.some((old) => old.route.length && old.side !== line.side))
        this.#recent = this.#recent.filter((old) => !old.route.length || old.side === line.side);
      this.#recent = [...this.#recent.slice(-40), line];
    }
    while (list.children.length > LINES_KEPT) list.firstElementChild?.remove();
    if (lines.length) list.scrollTop = list.scrollHeight;
    const told = this.#recent.filter(({ kind, text }) => text && kind !== "phase");
    const roll = told.slice(-6).findLast(({ kind }) => kind === "roll");
    const since = roll ? told.slice(told.indexOf(roll)) : [];
    // The last roll stays in view until play has gone on to something else.
    if (since.slice(3).some(({ topic }) => !topic.startsWith("result"))) since.length = 0;
    byId("play-roll").replaceChildren(...since.map((line) => element("p", {}, ...lineOf(line))));
  }

  /** @param {Shown} shown */
  #mark({ pieces, shaded, targets, columns, odds, lit, story, status, objectives }) {
    const map = this.#map;
    map.change(pieces ?? {});
    this.#objectives = objectives ?? this.#objectives;
    /** @type {Mark[]} */
    const marks = this.#recent.map(({ route }) => ({
      shape: "arrow",
      kind: "trail",
      places: route,
      thin: true,
      under: true,
    }));
    for (const [place, kind, word] of shaded) marks.push({ shape: "shade", kind, place, word });
    for (const [place, kind] of Object.entries(this.#objectives)) marks.push({ shape: "ring", kind, place });
    for (const place of new Set([...targets, ...(odds ? [odds.target] : [])])) {
      const kind = odds && place !== odds.target ? "attack other" : "attack";
      marks.push({ shape: "ring", kind, place, word: columns[place]?.replace(" to ", ":") });
    }
    if (odds)
      for (const from of odds.attackers) marks.push({ shape: "arrow", kind: "attack", places: [from, odds.target] });
    const kinds = new Map(lit.map(([place, id, kind]) => [`${place} ${id}`, kind]));
    const framed = [...map.pieces].flatMap(([number, { place, id }]) => {
      const kind = kinds.get(`${place} ${id}`);
      return kind ? [/** @type {[number, string]} */ ([number, kind])] : [];
    });
    const chosen = lit.flatMap(([place, , kind]) => (kind === "chosen" ? place : []));
    // A chosen piece is put down last, so that it lies on top of its stack.
    for (const [number, kind] of framed)
      if (kind === "chosen") map.change({ [number]: map.pieces.get(number) ?? null });
    const places = shaded.map(([place]) => place);
    map.show(marks, new Map(framed), [...chosen, ...places, ...targets]);
    const last = story.anew ? undefined : story.lines.findLast((line) => line.places.length);
    const here = chosen.filter((id) => map.atlas.places[id]);
    if (odds) map.follow([odds.target], odds.attackers);
    else if (here.length || places.length) map.follow(here.length ? here : places.slice(0, 1), places);
    else if (last && status !== "deciding") map.follow(last.places, last.route);
  }
}

/**
 * The keyboard stays on a button that is still there, or else goes to the one that is wanted next.
 * @param {Element | null} old
 */
function refocus(old) {
  const buttons = [...byId("play-table").querySelectorAll("button")];
  const same = old?.role === "checkbox" && buttons.find(({ textContent }) => textContent === old.textContent);
  (same || buttons.find(({ className }) => className === "main"))?.focus({ preventScroll: true });
}
