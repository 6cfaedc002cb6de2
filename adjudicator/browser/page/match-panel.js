// The Match tab: the logs that are kept, what the players have agreed, and the other matches.

import { byId, element } from "../../report/page_parts/dom.js";
import { download } from "./files.js";
import { confirm, explain, work } from "./status.js";

export class MatchPanel {
  #app;

  /** @param {import("./main.js").App} app */
  constructor(app) {
    this.#app = app;
    const name = byId("match-name", HTMLInputElement);
    name.onchange = () => {
      const wanted = name.value.trim();
      work("", async () => {
        if (wanted) await app.match.write({ ...app.match.kept, name: wanted });
        await this.#listMatches();
        app.showName();
      });
    };
    byId("new-match").onclick = () => app.openMatch();
  }

  enter() {
    const { match, replay } = this.#app;
    if (match.report) replay.open(match.report.scene);
    byId("match-name", HTMLInputElement).value = match.kept.name;
    const logs = match.kept.logs.map((log) => row([log], { Remove: () => this.#remove(log) }));
    byId("kept-logs").replaceChildren(...(logs.length ? logs : [row(["None yet."], {})]));
    this.#listAgreements();
    this.#listMatches().catch(explain);
  }

  leave() {
    this.#app.replay.close();
  }

  #listAgreements() {
    const app = this.#app;
    const { players, options, waivers, house_rules } = app.match.agreed;
    const names = app.kit.sides.map(({ id, name }) => {
      const input = element("input", { type: "text", name: id, maxLength: 60, value: players[id] ?? "" });
      input.onchange = () => app.agree((agreed) => Object.assign(agreed.players, { [id]: input.value.trim() }));
      return element("label", { className: "field" }, name, input);
    });
    const choices = app.kit.options.map(({ id, name, choices, rule, text }) => {
      const select = element(
        "select",
        { name: id },
        ...choices.map((choice) => new Option(choice, choice, false, choice === options[id])),
      );
      select.onchange = () => app.agree((agreed) => Object.assign(agreed.options, { [id]: select.value }));
      return element(
        "label",
        { className: "field" },
        element("span", {}, rule ? `${name} [${rule}]` : name, element("small", {}, text)),
        select,
      );
    });
    /** @type {(words: string, one: {reason: string}, list: "waivers" | "house_rules") => HTMLElement} */
    const pardon = (words, one, list) => {
      const others = (/** @type {object} */ each) => JSON.stringify(each) !== JSON.stringify(one);
      const withdraw = () => app.agree((agreed) => Object.assign(agreed, { [list]: agreed[list].filter(others) }));
      return row([words, element("small", {}, one.reason)], { Withdraw: withdraw });
    };
    const forgiven = [
      ...waivers.map((one) => pardon(`${one.log}, step ${one.step} ${one.code}`, one, "waivers")),
      ...house_rules.map((one) => pardon(`Never a fault: ${one.code}`, one, "house_rules")),
    ];
    // The fields stay as they are while one is being typed in.
    if (!byId("players").contains(document.activeElement)) byId("players").replaceChildren(...names);
    byId("options").replaceChildren(
      ...(choices.length ? choices : [element("p", { className: "hint" }, "This game has none.")]),
    );
    byId("forgiven").replaceChildren(
      ...(forgiven.length ? forgiven : [row(["None. Each fault in the report has a Waive button."], {})]),
    );
  }

  async #listMatches() {
    const app = this.#app;
    const rows = (await app.match.all()).map((kept) => {
      const count = `${kept.logs.length} ${kept.logs.length === 1 ? "log" : "logs"}`;
      const about = element("small", {}, `${count}, changed ${new Date(kept.changed).toLocaleDateString()}`);
      const isOpen = kept.id === app.match.kept.id;
      const { archive } = kept;
      return row([isOpen ? element("b", {}, kept.name) : kept.name, about], {
        ...(isOpen ? {} : { Open: () => app.openMatch(kept) }),
        ...(archive ? { Export: () => download(`${app.kit.id} ${kept.name}.zip`, archive) } : {}),
        Delete: () => this.#delete(kept),
      });
    });
    const [module] = (await app.store.get("modules", app.kit.id))?.keys() ?? [];
    const forget = () => app.store.put("modules", app.kit.id, null).then(() => this.#listMatches(), explain);
    if (module) rows.push(row([module, element("small", {}, "The module, for all these matches")], { Delete: forget }));
    byId("matches").replaceChildren(...(rows.length ? rows : [row(["Nothing yet."], {})]));
  }

  /** @param {string} log */
  async #remove(log) {
    const question = element("p", {}, `Take ${log} out of this match? The file on your disk stays.`);
    if (await confirm("Remove", question)) this.#app.change({ remove: log });
  }

  /** @param {KeptMatch} kept */
  async #delete(kept) {
    const app = this.#app;
    const question = element(
      "p",
      {},
      `Delete “${kept.name}” from this browser, with its logs and waivers? Export it first to keep a copy.`,
    );
    if (!(await confirm("Delete", question))) return;
    await app.store.put("matches", kept.id, null).catch(explain);
    await this.#listMatches();
    if (kept.id === app.match.kept.id) app.openMatch((await app.match.all())[0]);
  }
}

/**
 * @param {(Node | string)[]} words
 * @param {Record<string, () => unknown>} actions By their buttons' words.
 */
function row(words, actions) {
  const buttons = Object.entries(actions).map(([text, onclick]) => element("button", { onclick }, text));
  return element("li", { className: "row" }, element("span", {}, ...words), ...buttons);
}
