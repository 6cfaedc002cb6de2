// The Play tab. Python decides everything; this passes clicks on, stores the game, and paces the computer.

import { byId, element, onKeys, unpack } from "../../../report/page_parts/dom.js";
import { showPopup } from "../../../report/page_parts/map/popup.js";
import { download } from "../files.js";
import { notify, work } from "../status.js";
import { KeptGames } from "./kept.js";
import { Start } from "./start.js";
import { Table } from "./table.js";

// How long the computer waits after a move, and after a roll, so that each can be followed.
const PAUSE_MS = 220;
const ROLL_PAUSE_MS = 1300;

export class PlayPanel {
  /** @type {KeptGame | null} */
  #kept = null;
  /** The logs that the open game follows, a line for each. */
  #follows = "";
  /** @type {Shown | null} */
  #shown = null;
  #hurries = false;
  #timer = 0;
  #app;
  #games;
  #start;
  #table;

  /** @param {import("../main.js").App} app */
  constructor(app) {
    this.#app = app;
    this.#games = new KeptGames(app.store, app.kit.id);
    this.#start = new Start(app, this.#games, (kept) => this.#open(kept));
    this.#table = new Table(app, (button) => this.#press(button));
    const [undo, clear, next] = ["undo", "clear", "next"].map((name) => () => this.#ask("command", { name }));
    const hex = byId("play-hex", HTMLInputElement);
    byId("play-undo").onclick = undo;
    byId("play-clear").onclick = clear;
    byId("play-next").onclick = next;
    byId("play-save").onclick = () => work("Writing the log", () => this.#save());
    byId("play-leave").onclick = () => work("", () => this.#showStart());
    hex.onkeydown = (event) => this.#typed(event, hex);
    onKeys({
      u: undo,
      Escape: clear,
      n: next,
      h: () => hex.focus(),
      e: () => this.#isOpen && byId("play-end").querySelector("button")?.click(),
    });
  }

  enter() {
    work("Opening the game", async () => {
      if (this.#app.tabs.current !== "play") return;
      const { id, logs } = this.#app.match.kept;
      const games = await this.#games.all();
      const byEmail = games.find(({ match }) => match === id);
      const hasNews = logs.length && (!byEmail || logs.at(-1) !== byEmail.sent?.name);
      const latest = games.find(({ match }) => !match || match === id);
      const isNewer = !latest || this.#app.match.kept.changed > latest.changed;
      const kept = hasNews && isNewer ? byEmail : latest;
      await (kept ? this.#open(kept) : this.#showStart());
    });
  }

  leave() {
    clearTimeout(this.#timer);
    this.#shown = null;
    this.#app.replay.close();
  }

  get #isOpen() {
    return this.#app.tabs.current === "play" && this.#shown !== null;
  }

  async #showStart() {
    this.leave();
    byId("play-table").hidden = true;
    byId("play-start").hidden = false;
    await this.#start.show();
  }

  /** @param {KeptGame} kept */
  async #open(kept) {
    const { python, match, map } = this.#app;
    if (kept.match && (kept.match !== match.kept.id || match.played.some((log) => !match.kept.logs.includes(log)))) {
      await match.open((await match.all()).find(({ id }) => id === kept.match));
      this.#app.showName();
    }
    const logs = kept.match ? match.kept.logs : [];
    const follows = logs.join("\n");
    const isLoaded = kept.id === this.#kept?.id && kept.changed === this.#kept.changed && !kept.match;
    const settings = {
      scenario: kept.scenario,
      seats: kept.seats,
      options: kept.match ? match.agreed.options : kept.options,
      journal: kept.journals[follows] ?? [],
      reply: logs.length > 0,
      own_log: logs.at(-1) === kept.sent?.name,
    };
    const call = isLoaded ? python.call("playing.command", { name: "redraw" }) : python.call("playing.begin", settings);
    /** @type {Shown} */
    const shown = await call.then(
      ({ value }) => value,
      async (error) => {
        await this.#showStart();
        throw error;
      },
    );
    this.#kept = kept;
    this.#follows = follows;
    await this.#store(shown, !kept.changed);
    if (this.#app.tabs.current !== "play") return;
    this.leave();
    byId("play-start").hidden = true;
    byId("play-table").hidden = false;
    byId("play-table").classList.toggle("by-email", Boolean(kept.match));
    map.onClick = (click) => this.#clicked(click);
    map.change(shown.pieces ?? {});
    const units = [...map.pieces.values()].filter(({ unit }) => unit).map(({ place }) => place);
    const inHexes = [...units, ...Object.keys(shown.objectives ?? {})].filter((id) => !map.atlas.places[id].rings);
    if (inHexes.length) map.lookAt(onOneBoard(inHexes, map.atlas));
    this.#draw(shown);
  }

  /** @param {MapClick} click */
  #clicked({ place, piece, stack }) {
    const { map } = this.#app;
    const heading = place ? map.atlas.places[place].title : "";
    const isWorthListing = stack.length > 1 || stack.some(({ markers }) => markers.length);
    showPopup(map, isWorthListing ? stack.map((each) => ({ heading, piece: each })) : []);
    if (place) this.#ask("click", { place, piece: piece?.id ?? "" });
  }

  /**
   * @param {KeyboardEvent} event
   * @param {HTMLInputElement} input
   */
  #typed({ key }, input) {
    if (key === "Escape") input.blur();
    if (key !== "Enter") return;
    const typed = input.value;
    input.value = "";
    if (typed.trim()) this.#ask("typed", { text: typed });
    else byId("play-choices").querySelector("button")?.focus();
  }

  /**
   * A button belongs to what was shown, so the second half of a double click presses nothing.
   * @param {number} button
   */
  #press(button) {
    const shown = this.#shown;
    showPopup(this.#app.map, []);
    this.#ask("press", { button }, () => shown === this.#shown);
  }

  /**
   * @param {string} name
   * @param {object} keywords
   */
  #ask(name, keywords, stillWanted = () => true) {
    if (!this.#isOpen) return;
    work("", async () => {
      if (!this.#isOpen || !stillWanted()) return;
      /** @type {Shown} */
      const shown = (await this.#app.python.call(`playing.${name}`, keywords)).value;
      // A roll is stored before it is seen, so that closing the tab cannot take it back.
      const storeFirst = !shown.canUndo;
      if (!storeFirst && this.#app.tabs.current === "play") this.#draw(shown);
      await this.#store(shown).catch((error) => {
        this.#kept = null;
        this.leave();
        this.#games.all().then(([kept]) => work("", () => (kept ? this.#open(kept) : this.#showStart())));
        throw error;
      });
      if (storeFirst && this.#app.tabs.current === "play") this.#draw(shown);
    });
  }

  /** @param {Shown} shown */
  async #store({ journal: { from, entries }, status, prompt, phase }, isNew = false) {
    const kept = this.#kept;
    const old = kept?.journals[this.#follows] ?? [];
    if (!kept || (!isNew && from + entries.length === old.length && (!entries.length || !from))) return;
    kept.journals[this.#follows] = [...old.slice(0, from), ...entries];
    kept.stands = status === "over" ? prompt : phase;
    await this.#games.write(kept);
  }

  /** @param {Shown} shown */
  #draw(shown) {
    clearTimeout(this.#timer);
    this.#shown = shown;
    this.#hurries &&= shown.status === "computer" || shown.prompt.endsWith(".");
    const [hint, buttons] = this.#ownButtons(shown);
    this.#table.draw({ ...shown, hint: shown.hint || hint }, buttons);
    byId("play-save").textContent = this.#kept?.match ? "Send what I have done so far" : "Save as a log";
    byId("play-save").hidden = Boolean(this.#kept?.match) && (shown.status !== "deciding" || !this.#hasNews(shown));
    if (shown.status !== "computer") return;
    const { lines } = shown.story;
    const pause = lines.some(({ kind }) => kind === "roll") ? ROLL_PAUSE_MS : lines.length && PAUSE_MS;
    const name = this.#hurries ? "hurry" : "step";
    this.#timer = setTimeout(() => this.#ask("command", { name }), this.#hurries ? 0 : pause);
  }

  /** @param {Shown} shown */
  #hasNews({ journal }) {
    return journal.from + journal.entries.length > 0;
  }

  /**
   * @param {Shown} shown
   * @returns {[string, HTMLElement[]]}
   */
  #ownButtons(shown) {
    /** @type {(id: string, words: string, onclick: () => unknown, main?: boolean) => HTMLElement} */
    const button = (id, words, onclick, main = true) =>
      element("button", { id, onclick, className: main ? "main" : "" }, words);
    const sent = this.#kept?.sent;
    if (shown.status === "computer") {
      const hurry = () => {
        this.#hurries = true;
      };
      const old = document.getElementById("play-hurry");
      return ["The computer is playing.", [old ?? button("play-hurry", "Skip to my next decision", hurry, false)]];
    }
    if (!this.#kept?.match || !["away", "over"].includes(shown.status)) return ["", []];
    if (this.#hasNews(shown)) {
      const save = button("play-send", "Save my log, to send", () => work("Writing the log", () => this.#save()));
      return [shown.status === "away" ? "That is your opponent's to decide." : "", [save]];
    }
    const again = sent
      ? [button("play-again", `Save ${sent.name} again`, () => download(sent.name, sent.file), false)]
      : [];
    return [shown.status === "away" ? "Drop your opponent's log on this page when it comes." : "", again];
  }

  /** A log for email joins the match first, so that the referee has read what is sent. */
  async #save() {
    const { python, match, kit } = this.#app;
    const kept = this.#kept;
    if (!kept) return;
    const side = kit.sides.find(({ id }) => kept.seats[id] === "person");
    const logs = kept.match ? match.kept.logs : [];
    const number = String(logs.length + 1).padStart(3, "0");
    const name = kept.match ? `${kit.id}-${number}-${side?.id}.vlog` : `${kit.id}-${kept.scenario}.vlog`;
    const speaker = kept.match && side ? match.agreed.players[side.id] || `${side.name} player` : "";
    /** @type {Files} */
    const given = new Map([["stencil", await unpack("stencil").blob()]]);
    if (logs.length && match.kept.archive) given.set("kept.zip", match.kept.archive);
    const { files } = await python.call("playing.log", { name, speaker, last: logs.at(-1) ?? "" }, given);
    const file = files.get("log") ?? new Blob();
    if (!kept.match) {
      download(name, file);
      return this.#ask("command", { name: "clear" });
    }
    const updated = await match.update({}, new Map([[name, file]]));
    kept.sent = { name: updated.logs.at(-1) ?? name, file };
    delete kept.journals[this.#follows];
    await this.#games.write(kept);
    download(name, file);
    await this.#open(kept);
    notify(`${name} is saved. Send it to your opponent.`);
  }
}

/**
 * Those on the board that has most of them.
 * @param {string[]} places
 * @param {Atlas} atlas
 */
function onOneBoard(places, atlas) {
  const boards = atlas.boards.map((_, index) => places.filter((id) => atlas.places[id].board === index));
  return boards.reduce((most, each) => (each.length > most.length ? each : most));
}
