// The games that are being played in this browser.

import { Refusal } from "../python.js";

export class KeptGames {
  #store;
  #game;

  /**
   * @param {import("../store.js").Store} store
   * @param {string} game
   */
  constructor(store, game) {
    this.#store = store;
    this.#game = game;
  }

  /** From the one that was played last. */
  async all() {
    const notes = /** @type {(KeptGame | null)[]} */ (await this.#store.all("notes"));
    const games = notes.flatMap((note) => (note?.kind === "play" && note.game === this.#game ? note : []));
    return games.sort((a, b) => b.changed - a.changed);
  }

  /**
   * @param {Pick<KeptGame, "scenario" | "seats" | "options" | "match">} settings
   * @returns {KeptGame}
   */
  create(settings) {
    const id = `play-${crypto.getRandomValues(new Uint32Array(3)).join("-")}`;
    return { kind: "play", id, game: this.#game, journals: {}, stands: "", changed: 0, ...settings };
  }

  /** @param {KeptGame} kept */
  async write(kept) {
    const changed = Math.max(Date.now(), kept.changed + 1);
    /** @type {(old: unknown) => boolean} */
    const isAsRead = (old) => !old || /** @type {KeptGame} */ (old).changed === kept.changed;
    const written = await this.#store.put("notes", kept.id, { ...kept, changed }, isAsRead).catch((error) => {
      throw new Refusal(`This browser would not store the game (${error?.message}). Free some space.`);
    });
    if (!written) throw new Refusal("This game has gone on in another tab, so it is shown as that one left it.");
    kept.changed = changed;
  }

  /** @param {KeptGame} kept */
  remove(kept) {
    return this.#store.put("notes", kept.id, null);
  }
}
