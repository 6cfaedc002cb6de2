// Starts referee.html, and joins its parts.

import { byId, element, unpack } from "../../report/page_parts/dom.js";
import { MapView } from "../../report/page_parts/map/view.js";
import { openAllToPrint } from "../../report/page_parts/printing.js";
import { Replay } from "../../report/page_parts/replay.js";
import { onFiles } from "./files.js";
import { Match } from "./match.js";
import { MatchPanel } from "./match-panel.js";
import { PlanPanel } from "./plan-panel.js";
import { PlayPanel } from "./play/panel.js";
import { Python, Refusal } from "./python.js";
import { ReportPanel } from "./report-panel.js";
import { explain, notify, progress, work } from "./status.js";
import { Store } from "./store.js";
import { Tabs } from "./tabs.js";

/** Rulings that a log of another match would draw. */
const BREAKS = ["history.gap", "history.missing", "history.doubled"];

/** All that a panel has to work with. */
export class App {
  python = new Python();
  tabs = new Tabs();

  /**
   * @param {Kit} kit
   * @param {Atlas} atlas
   * @param {Store} store
   */
  constructor(kit, atlas, store) {
    this.kit = kit;
    this.store = store;
    this.map = new MapView(atlas, kit.pictures);
    this.replay = new Replay(this.map);
    this.match = new Match(this.python, store, kit.id);
    this.tabs.add("report", "Report", new ReportPanel(this));
    this.tabs.add("plan", "Plan", new PlanPanel(this));
    if (!kit.bound) this.tabs.add("play", "Play", new PlayPanel(this));
    this.tabs.add("match", "Match", new MatchPanel(this));
  }

  async start() {
    const { kit, match } = this;
    byId("title").textContent = kit.title;
    byId("bound").hidden = !kit.bound;
    byId("pyodide-notice").textContent = kit.pyodide.notice;
    const samples = kit.samples.map((name, index) =>
      element("button", { onclick: () => this.#trySample(name, index) }, name),
    );
    byId("samples").append(...samples);
    byId("samples").hidden = !samples.length;
    const [last] = await match.all();
    match.kept = last ?? match.kept;
    this.#refresh("report");
    work("", () => this.#startPython());
    this.openMatch(match.kept);
    onFiles((files) => work("Refereeing", async () => this.#take(await files)));
  }

  /**
   * Without one, a new match.
   * @param {KeptMatch} [kept]
   */
  openMatch(kept) {
    work("Opening the match", () => this.match.open(kept).finally(() => this.#refresh()));
  }

  /** @param {Parameters<Match["update"]>[0]} change */
  change(change) {
    work("Refereeing", () => this.match.update(change).finally(() => this.#refresh()));
  }

  /** @param {(agreed: Agreed) => unknown} alter */
  agree(alter) {
    work("Refereeing", async () => {
      const agreed = structuredClone(this.match.agreed);
      alter(agreed);
      await this.match.update({ agreed }).finally(() => this.#refresh());
    });
  }

  showName() {
    byId("open-match").textContent = this.match.kept.name;
  }

  /** @param {string} [tab] */
  #refresh(tab) {
    this.showName();
    this.tabs.open(tab);
  }

  async #startPython() {
    for (;;) {
      try {
        await this.python.start(this.kit, this.store, progress);
        document.body.dataset.ready = "yes";
        return;
      } catch (error) {
        progress("");
        byId("no-python-why").textContent = error instanceof Error ? error.message : String(error);
        byId("no-python").hidden = false;
        await new Promise((resolve) => byId("try-again").addEventListener("click", resolve, { once: true }));
        byId("no-python").hidden = true;
      }
    }
  }

  /**
   * Each in a match of its own, since they do not follow one another.
   * @param {string} name
   * @param {number} index
   */
  #trySample(name, index) {
    work("Refereeing", async () => {
      await this.match.open((await this.match.all()).find((kept) => kept.name === `Sample ${name}`));
      this.match.kept.name = `Sample ${name}`;
      await this.#take(new Map([[name, await unpack(`sample-${index}`).blob()]]));
    });
  }

  /** @param {Files} files */
  async #take(files) {
    const { match } = this;
    const updated = await match.update({}, files).catch((error) => {
      if (error instanceof Refusal && error.message.endsWith("--module."))
        error.message += " Here, drop the .vmod file together with the logs.";
      throw error;
    });
    this.#refresh(updated.save ? "plan" : "report");
    if (updated.module.length) notify(`${updated.module[0]} is kept, so it need not be dropped again.`);
    if (updated.save) return;
    for (const [text, kind] of remarksOn(updated, this.store.lasts)) notify(text, kind);
    const { before } = updated;
    const broken = match.report?.scene.rulings.find(({ code }) => BREAKS.includes(code));
    if (!broken || !before.logs.length || updated.logs.length === before.logs.length) return;
    /** @type {(then: () => Promise<void>) => () => void} */
    const undo = (then) => () => work("Refereeing", () => match.write(before).then(then));
    notify(`${broken.log} does not go on from where the log before it ends. It may be of another match.`, "unchecked", {
      "Start a new match with it": undo(() => match.open().then(() => this.#take(files))),
      "Take it out again": undo(() => match.open(match.kept).then(() => this.#refresh())),
    });
  }
}

/**
 * @param {Updated} updated
 * @param {boolean} lasts
 * @returns {Generator<[string, "note" | "unchecked"]>}
 */
function* remarksOn({ known, orders, matchFile, wanted, new: added }, lasts) {
  if (!lasts) yield ["This browser lets the page keep nothing, so drop all the logs next time too.", "unchecked"];
  if (known.length && !added.length && !matchFile) yield [`Nothing is new. Kept already: ${known.join(", ")}.`, "note"];
  if (orders.length) yield [`${orders.join(", ")} is only being tried, and is not kept.`, "note"];
  if (matchFile) yield ["What the match file agrees now applies. It is listed under Match.", "note"];
  if (wanted.length) yield [`Now drop its logs: ${wanted.join(", ")}.`, "unchecked"];
}

/** The counters' pictures come in albums, which a build packs one by one. */
async function unpackKit() {
  const kit = await unpack("kit").json();
  const albums = Array.from({ length: kit.albums }, (_, index) => unpack(`album-${index}`).json());
  return { ...kit, pictures: Object.assign({}, ...(await Promise.all(albums))) };
}

openAllToPrint();
Promise.all([unpackKit(), unpack("atlas").json(), Store.open()])
  .then(([kit, atlas, store]) => new App(kit, atlas, store).start())
  .catch(explain);
