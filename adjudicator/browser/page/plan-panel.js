// The Plan tab: click a unit for its moves and its supply line, and then an enemy for the odds.

import { byId, element, onKeys } from "../../report/page_parts/dom.js";
import { marksOfAnswer, placesOf } from "../../report/page_parts/map/marks.js";
import { Refusal } from "./python.js";
import { work } from "./status.js";

export class PlanPanel {
  #app;
  #ahead = 0;
  /** @type {Piece[]} The chosen unit, or those that attack. */
  #picked = [];
  #target = "";

  /** @param {import("./main.js").App} app */
  constructor(app) {
    this.#app = app;
    byId("phase-on").onclick = () => work("Looking ahead", () => this.#show(this.#ahead + 1));
    byId("phase-back").onclick = () => work("", () => this.#show(this.#ahead - 1));
    byId("unpick").onclick = () => this.#pick([]);
    onKeys({ Escape: () => this.#isOpen && this.#pick([]) });
  }

  enter() {
    work("", () => this.#show(0));
  }

  leave() {
    this.#app.replay.close();
  }

  get #isOpen() {
    return this.#app.tabs.current === "plan";
  }

  /** @param {number} ahead */
  async #show(ahead) {
    const { python, replay, map } = this.#app;
    /** @type {Planned | null} */
    const planned = (await python.call("planning.position", { ahead })).value;
    this.#ahead = ahead;
    byId("no-position").hidden = Boolean(planned);
    byId("position").hidden = !planned;
    if (!planned || !this.#isOpen) return;
    replay.open(planned.scene);
    byId("supply-switch").hidden = true;
    map.onClick = (click) => this.#clicked(click);
    byId("plan-phase").textContent = planned.scene.frames[0].phase;
    const doubt = planned.known ? "" : " The play before it is not known, so units count as not yet moved.";
    byId("plan-source").textContent = `${ahead ? "Looking ahead from" : "As it stands in"} ${planned.log}.${doubt}`;
    byId("phase-back", HTMLButtonElement).disabled = !ahead;
    byId("phase-on", HTMLButtonElement).disabled = planned.over;
    this.#pick([]);
  }

  /** @param {MapClick} click */
  #clicked({ place, piece, stack }) {
    const [first] = this.#picked;
    const units = stack.filter((each) => each.unit);
    if (first && place && stack.some((each) => (each.unit || !each.id) && each.side !== first.side))
      return this.#pick(this.#picked, place);
    const unit = piece?.unit ? piece : units[0];
    if (first && this.#target && unit) {
      // While an attack is shown, a click on one of the side's units adds it or takes it out.
      const others = this.#picked.filter(({ id }) => id !== unit.id);
      return this.#pick(others.length < this.#picked.length ? others : [...others, unit], this.#target);
    }
    this.#pick(unit ? [unit] : []);
    if (!unit) this.#app.replay.showStack(place);
  }

  /** @param {Piece[]} units */
  #pick(units, target = "") {
    this.#picked = units;
    this.#target = units.length ? target : "";
    byId("unpick").hidden = !units.length;
    this.#app.replay.showStack(null);
    byId("plan-hint").textContent = units.length
      ? target
        ? "Tick or click the units that take part."
        : "Click an enemy unit for the odds of an attack on it."
      : "Click a unit to see where it can go, and its supply line.";
    if (!units.length) return this.#answer([], []);
    work("", async () => {
      if (units !== this.#picked) return;
      const [words, marks] = await (target ? this.#odds(units, target) : this.#moves(units[0])).catch((error) => {
        if (error instanceof Refusal)
          return /** @type {[Node[], Mark[]]} */ ([[element("p", { className: "refused" }, error.message)], []]);
        throw error;
      });
      if (units !== this.#picked || !this.#isOpen) return;
      this.#answer(words, marks);
      // Not for an attack: the map keeps still while units are added to it.
      if (!target) this.#app.map.follow([units[0].place, ...placesOf(marks)]);
    });
  }

  /**
   * @param {Piece} unit
   * @returns {Promise<[Node[], Mark[]]>}
   */
  async #moves(unit) {
    /** @type {Answer & {supply: string[]}} */
    const { title, lines, marks, supply } = (await this.#app.python.call("planning.unit", { piece: unit.id })).value;
    const stack = [...this.#app.map.pieces.values()].filter((each) => each.unit && each.place === unit.place);
    const choices = stack.map((each) => this.#choice("radio", each, () => this.#pick([each])));
    const words = [element("h2", {}, `${title}.`), ...supply.map((line) => element("p", {}, line))];
    const costs = Object.keys(marks.shaded).length
      ? element("details", {}, element("summary", {}, "The places, by cost"), list(lines))
      : element("p", {}, lines.join(" "));
    return [[...words, ...(stack.length > 1 ? choices : []), costs], marksOfAnswer(marks)];
  }

  /**
   * @param {Piece[]} units
   * @param {string} target
   * @returns {Promise<[Node[], Mark[]]>}
   */
  async #odds(units, target) {
    const attackers = units.map(({ id }) => id);
    /** @type {Answer & {near: string[]}} */
    const { title, lines, marks, near } = (await this.#app.python.call("planning.odds", { target, attackers })).value;
    const able = [...this.#app.map.pieces.values()].filter(({ id }) => near.includes(id) || attackers.includes(id));
    const choices = able.map((each) => {
      const others = units.filter(({ id }) => id !== each.id);
      return this.#choice("checkbox", each, () =>
        this.#pick(attackers.includes(each.id) ? others : [...units, each], target),
      );
    });
    return [[element("h2", {}, title), list(lines), ...choices], marksOfAnswer(marks, "attack")];
  }

  /**
   * @param {string} type
   * @param {Piece} unit
   * @param {() => void} onchange
   */
  #choice(type, unit, onchange) {
    const { map } = this.#app;
    const input = element("input", {
      type,
      name: "unit",
      value: unit.id,
      checked: this.#picked.some(({ id }) => id === unit.id),
      onchange,
    });
    const place = element("small", {}, map.atlas.places[unit.place].title);
    return element(
      "label",
      { className: "unit" },
      input,
      element("img", { src: map.pictureOf(unit.picture), alt: "" }),
      element("span", {}, `${unit.name} `, place),
    );
  }

  /**
   * @param {Node[]} words
   * @param {Mark[]} marks
   */
  #answer(words, marks) {
    const { map } = this.#app;
    const picked = [...map.pieces].filter(([, piece]) => this.#picked.some(({ id }) => id === piece.id));
    byId("answer").replaceChildren(...words);
    map.show(marks, new Map(picked.map(([number]) => [number, "chosen"])), placesOf(marks));
  }
}

/** @param {string[]} lines */
function list(lines) {
  return element("ul", { className: "plain" }, ...lines.map((line) => element("li", {}, line)));
}
