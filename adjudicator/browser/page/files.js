// Files coming in, by a drop or a chooser, and going out to the player's disk.

import { byId, element } from "../../report/page_parts/dom.js";
import { Refusal } from "./python.js";

const MOST_FILES = 10_000;

/** @param {(files: Promise<Files>) => void} take */
export function onFiles(take) {
  for (const id of ["file-chooser", "folder-chooser"]) {
    const input = byId(id, HTMLInputElement);
    input.onchange = () => {
      const chosen = [...(input.files ?? [])];
      input.value = "";
      if (chosen.length) take(gather(chosen.map((file) => [file.webkitRelativePath || file.name, file])));
    };
    byId(`${id}-button`).onclick = () => input.click();
  }
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.add("dragging");
  });
  addEventListener("dragleave", (event) => document.body.classList.toggle("dragging", Boolean(event.relatedTarget)));
  addEventListener("drop", (event) => {
    document.body.classList.remove("dragging");
    const items = [...(event.dataTransfer?.items ?? [])].filter((item) => item.kind === "file");
    if (!items.length) return;
    event.preventDefault();
    // The items are gone once this handler returns. A mail program's attachment may have no entry.
    take(gather(walk(items.flatMap((item) => item.webkitGetAsEntry() ?? item.getAsFile() ?? []))));
  });
}

/** @param {Iterable<[string, File]> | AsyncIterable<[string, File]>} found */
async function gather(found) {
  /** @type {Files} */
  const files = new Map();
  for await (const [path, file] of found) {
    let free = path;
    // Two files of one name can be dragged together out of a search.
    for (let copy = 2; files.has(free); copy++) free = path.replace(/(\.[^./]*)?$/, ` (${copy})$1`);
    files.set(free, file);
    if (files.size > MOST_FILES)
      throw new Refusal(`${path.split("/")[0]}: holds more than the limit of ${MOST_FILES.toLocaleString("en")} files`);
  }
  if (!files.size) throw new Refusal("That folder holds no VASSAL log or save.");
  return files;
}

/**
 * @param {(FileSystemEntry | File)[]} entries
 * @returns {AsyncGenerator<[string, File]>}
 */
async function* walk(entries) {
  for (const entry of entries) {
    /** @type {<T>(read: (done: (value: T) => void, failed: () => void) => void) => Promise<T>} */
    const reading = (read) =>
      new Promise((done, failed) =>
        read(done, () =>
          failed(
            new Refusal(`${entry.name}: this browser would not read it. Use “Choose files” or “Choose a folder”.`),
          ),
        ),
      );
    if (entry instanceof File) {
      yield [entry.name, entry];
    } else if (entry.isFile) {
      yield [
        entry.fullPath.slice(1),
        await reading((done, failed) => /** @type {FileSystemFileEntry} */ (entry).file(done, failed)),
      ];
    } else {
      const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
      for (;;) {
        /** @type {FileSystemEntry[]} */
        const batch = await reading((done, failed) => reader.readEntries(done, failed));
        if (!batch.length) break;
        yield* walk(batch);
      }
    }
  }
}

/**
 * @param {string} name
 * @param {Blob} blob
 */
export function download(name, blob) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name.replace(/[\\/:*?"<>|]/g, "-") }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * @param {string} folder
 * @param {Files} files
 * @returns {[string, Blob][]}
 */
export function inside(folder, files) {
  return [...files].map(([path, blob]) => [`${folder}/${path}`, blob]);
}
