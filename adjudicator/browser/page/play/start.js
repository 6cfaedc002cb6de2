// The Play tab before a game is open: the form for a new one, and the list of those under way.

import { byId, element } from "../../../report/page_parts/dom.js";
import { confirm, work } from "../status.js";

const ABOUT = {
  computer: "The computer sees only what its side may know. It plays a sound but plain game.",
  person: "The screen is covered whenever one side has a secret.",
  away: "You get a log to send. Your opponent can step through it and reply in VASSAL, or in this page.",
};

export class Start {
  #app;
  #games;
  #open;
  #against = byId("play-against", HTMLSelectElement);
  #side = byId("play-side", HTMLSelectElement);
  #scenario = byId("play-scenario", HTMLSelectElement);
  /** @type {[string, HTMLSelectElement][]} */
  #options;

  /**
   * @param {import("../main.js").App} app
   * @param {import("./kept.js").KeptGames} games
   * @param {(kept: KeptGame) => Promise<void>} open
   */
  constructor(app, games, open) {
    const { kit } = app;
    this.#app = app;
    this.#games = games;
    this.#open = open;
    this.#side.append(...kit.sides.map(({ id, name }) => new Option(name, id)));
    this.#scenario.append(...kit.scenarios.map(({ id, name }) => new Option(name, id)));
    this.#options = kit.options.map(({ id, name, choices, text }) => {
      const select = element("select", {}, ...choices.map((choice) => new Option(choice)));
      byId("play-options").append(element("label", { className: "field", title: text }, name, select));
      return [id, select];
    });
    byId("play-form").onchange = () => this.#describe();
    byId("play-form").onsubmit = (event) => {
      event.preventDefault();
      work("Setting up", () => this.#begin());
    };
  }

  async show() {
    const { kit, match } = this.#app;
    const matches = new Map((await match.all()).map((kept) => [kept.id, kept]));
    const rows = (await this.#games.all()).map((kept) => {
      const own = kit.sides.filter(({ id }) => kept.seats[id] === "person").map(({ name }) => name);
      const email = `by email${kept.match && matches.has(kept.match) ? `, in ${matches.get(kept.match)?.name}` : ""}`;
      const how = own.length > 1 ? "Both sides" : `${own[0]}, ${kept.match ? email : "against the computer"}`;
      const scenario = kit.scenarios.find(({ id }) => id === kept.scenario)?.name;
      const remove = async () => {
        if (await confirm("Delete", element("p", {}, `Delete this game (${how})? Logs that were saved stay.`)))
          work("", () => this.#games.remove(kept).then(() => this.show()));
      };
      return element(
        "li",
        { className: "row" },
        element("span", {}, how, element("small", {}, [scenario, kept.stands].filter(Boolean).join(". "))),
        element("button", { onclick: () => work("Opening the game", () => this.#open(kept)) }, "Go on"),
        element("button", { onclick: remove }, "Delete"),
      );
    });
    byId("play-kept").replaceChildren(...rows);
    byId("play-kept-title").hidden = !rows.length;
    if (match.kept.logs.length) this.#against.value = "away";
    this.#describe();
  }

  get #who() {
    return /** @type {Who} */ (this.#against.value);
  }

  #describe() {
    const { kit, match } = this.#app;
    const isReply = this.#who === "away" && match.kept.logs.length > 0;
    const scenario = kit.scenarios.find(({ id }) => id === this.#scenario.value);
    const reply = `This goes on from ${match.kept.logs.at(-1)}. For a new game, start a new match in the Match tab.`;
    const agreed = this.#who === "away" && kit.options.length ? "Options are agreed in the Match tab." : "";
    byId("play-side-field").hidden = this.#who === "person";
    byId("play-scenario-field").hidden = isReply;
    byId("play-options").hidden = !kit.options.length || this.#who === "away";
    byId("play-about").textContent = [isReply ? reply : scenario?.description, ABOUT[this.#who], agreed].join(" ");
    byId("play-begin").textContent = isReply ? "Make my turn" : "Start";
  }

  async #begin() {
    const { kit, match } = this.#app;
    /** @type {Record<string, Who>} */
    const seats = Object.fromEntries(kit.sides.map(({ id }) => [id, id === this.#side.value ? "person" : this.#who]));
    const options = Object.fromEntries(this.#options.map(([id, select]) => [id, select.value]));
    if (this.#who !== "away") return this.#open(this.#games.create({ scenario: this.#scenario.value, seats, options }));
    const scenario = match.kept.logs.length ? "" : this.#scenario.value;
    // A turn that is begun is not begun again, as that would roll its dice again.
    const begun = (await this.#games.all()).find(
      (kept) =>
        kept.match === match.kept.id &&
        kept.seats[this.#side.value] === "person" &&
        [kept.scenario, ""].includes(scenario),
    );
    if (!match.kept.changed) await match.write(match.kept);
    return this.#open(begun ?? this.#games.create({ scenario, seats, options: {}, match: match.kept.id }));
  }
}
