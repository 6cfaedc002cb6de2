// What the browser keeps between visits. Later releases must go on reading it.

/**
 * `matches` by id, `modules` by game, Pyodide's files by name, and `notes` for anything else.
 * @typedef {{matches: KeptMatch, modules: Files, runtime: Blob, notes: unknown}} Shelves
 */
const SHELVES = ["matches", "modules", "runtime", "notes"];

export class Store {
  /** @type {IDBDatabase | null} */
  #database = null;
  /** @type {Record<string, Map<string, any>>} For a browser that lets the page keep nothing. */
  #memory = Object.fromEntries(SHELVES.map((shelf) => [shelf, new Map()]));

  static async open() {
    const store = new Store();
    try {
      const request = indexedDB.open("hexwright", 1);
      request.onupgradeneeded = () => {
        for (const shelf of SHELVES) request.result.createObjectStore(shelf);
      };
      store.#database = await outcome(request);
    } catch {
      // `lasts` tells.
    }
    return store;
  }

  /** Whether what is put here outlives the tab. */
  get lasts() {
    return this.#database !== null;
  }

  /**
   * @template {keyof Shelves} Shelf
   * @param {Shelf} shelf
   * @param {string} key
   * @returns {Promise<Shelves[Shelf] | undefined>}
   */
  async get(shelf, key) {
    if (!this.#database) return this.#memory[shelf].get(key);
    return outcome(this.#database.transaction(shelf).objectStore(shelf).get(key));
  }

  /**
   * @template {keyof Shelves} Shelf
   * @param {Shelf} shelf
   * @returns {Promise<Shelves[Shelf][]>}
   */
  async all(shelf) {
    if (!this.#database) return [...this.#memory[shelf].values()];
    return outcome(this.#database.transaction(shelf).objectStore(shelf).getAll());
  }

  /**
   * Resolves once it is on the disk. `null` deletes.
   * @template {keyof Shelves} Shelf
   * @param {Shelf} shelf
   * @param {string} key
   * @param {Shelves[Shelf] | null} value
   * @param {(old: Shelves[Shelf] | undefined) => boolean} mayReplace Asked in the same transaction, so no other tab comes between.
   * @returns {Promise<boolean>} Whether it was written.
   */
  async put(shelf, key, value, mayReplace = () => true) {
    if (!this.#database) {
      if (value === null) this.#memory[shelf].delete(key);
      else this.#memory[shelf].set(key, value);
      return true;
    }
    const transaction = this.#database.transaction(shelf, "readwrite", { durability: "strict" });
    const records = transaction.objectStore(shelf);
    let written = false;
    const old = records.get(key);
    old.onsuccess = () => {
      written = mayReplace(old.result);
      if (written && value === null) records.delete(key);
      else if (written) records.put(value, key);
    };
    return new Promise((resolve, reject) => {
      transaction.oncomplete = () => resolve(written);
      transaction.onabort = () => reject(transaction.error);
    });
  }
}

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function outcome(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}
