// The open match. Python works each change out first, and only one that it accepts is stored.

import { inside } from "./files.js";
import { Refusal } from "./python.js";

const CHANGED_ELSEWHERE = "Another tab changed this match meanwhile. Do that again.";

export class Match {
  /** @type {KeptMatch} */
  kept;
  /** @type {Agreed} */
  agreed = { players: {}, options: {}, house_rules: [], waivers: [] };
  /** @type {string[]} The logs that are refereed, in order, with any orders that are being tried. */
  played = [];
  /** @type {MatchReport | null} */
  report = null;
  /** The first log of the report. */
  since = "";
  #python;
  #store;

  /**
   * @param {import("./python.js").Python} python
   * @param {import("./store.js").Store} store
   * @param {string} game
   */
  constructor(python, store, game) {
    this.#python = python;
    this.#store = store;
    this.kept = blank(game, []);
  }

  /** This game's, from the one that changed last. */
  async all() {
    const matches = await this.#store.all("matches");
    return matches.filter(({ game }) => game === this.kept.game).sort((a, b) => b.changed - a.changed);
  }

  /**
   * Without one it starts another, which is stored once it holds something.
   * @param {KeptMatch} [kept]
   */
  async open(kept) {
    this.kept = kept ?? blank(this.kept.game, await this.all());
    this.agreed = { players: {}, options: {}, house_rules: [], waivers: [] };
    this.played = [];
    this.report = null;
    await this.update();
  }

  /**
   * @param {{remove?: string, agreed?: Agreed}} change
   * @param {Files} dropped
   * @returns {Promise<Updated & {before: KeptMatch}>}
   */
  async update(change = {}, dropped = new Map()) {
    // Another tab may have added to it.
    const before = (await this.#store.get("matches", this.kept.id)) ?? this.kept;
    if (change.agreed && before.changed !== this.kept.changed) {
      await this.update();
      throw new Refusal(CHANGED_ELSEWHERE);
    }
    const module = (await this.#store.get("modules", before.game)) ?? new Map();
    const given = new Map([...inside("dropped", dropped), ...inside("module", module)]);
    if (before.archive) given.set("kept.zip", before.archive);
    /** @type {{value: Updated, files: Files}} */
    const { value: updated, files } = await this.#python.call("refereeing.update", change, given);
    if (updated.module.length) await this.#keepModule(updated.module, dropped);
    if (updated.save) return { ...updated, before };
    const [first = before.since] = updated.new;
    const since = updated.played.indexOf(first) > 0 ? first : "";
    const after = { ...before, archive: files.get("kept.zip") ?? null, logs: updated.logs };
    this.kept = before;
    if (updated.logs.length !== before.logs.length || updated.matchFile || change.agreed) {
      await this.write({ ...after, since: updated.logs.includes(since) ? since : "" });
    }
    this.agreed = updated.agreed;
    this.played = updated.played;
    await this.reportFrom(since);
    return { ...updated, before };
  }

  /** @param {string} since */
  async reportFrom(since) {
    this.since = since;
    this.report = this.played.length ? (await this.#python.call("refereeing.report", { since })).value : null;
  }

  /** @param {KeptMatch} after */
  async write(after) {
    const { changed } = this.kept;
    const record = { ...after, changed: Math.max(Date.now(), changed + 1) };
    const written = await this.#store
      .put("matches", record.id, record, (old) => !old || old.changed === changed)
      .catch((error) => {
        throw new Refusal(
          `This browser would not store the match (${error?.message}). Free some space, or delete an old match.`,
        );
      });
    if (!written) throw new Refusal(CHANGED_ELSEWHERE);
    this.kept = record;
    // Otherwise a browser that is short of space may clear it away.
    if (!changed) navigator.storage?.persist().catch(() => {});
  }

  /**
   * @param {string[]} paths
   * @param {Files} dropped
   */
  async #keepModule(paths, dropped) {
    /** @type {Files} */
    const module = new Map();
    // A copy, since a dropped file is only a pointer to the disk.
    for (const path of paths) module.set(path, await new Response(dropped.get(path)?.stream()).blob());
    await this.#store.put("modules", this.kept.game, module);
  }
}

/**
 * @param {string} game
 * @param {KeptMatch[]} others
 * @returns {KeptMatch}
 */
function blank(game, others) {
  let number = others.length + 1;
  while (others.some(({ name }) => name === `Match ${number}`)) number += 1;
  const id = crypto.getRandomValues(new Uint32Array(3)).join("-");
  return { id, game, name: `Match ${number}`, archive: null, logs: [], since: "", changed: 0 };
}
