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
    // The items are gone once this handler returns.
    take(gather(walk(items.map(sourceOf))));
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

/** @typedef {File | FileSystemEntry | FileSystemHandle | null} Source */

/**
 * On a page from the disk Chromium gives entries that it will not read, but its handles serve. Others have only entries.
 * @param {DataTransferItem & {getAsFileSystemHandle?: () => Promise<FileSystemHandle | null>}} item
 * @returns {Source | Promise<Source>}
 */
function sourceOf(item) {
  const entry = item.webkitGetAsEntry();
  if (!entry?.isDirectory) return item.getAsFile();
  return isSecureContext && item.getAsFileSystemHandle ? item.getAsFileSystemHandle() : entry;
}

/**
 * @param {(Source | Promise<Source>)[] | AsyncIterable<Source>} sources
 * @returns {AsyncGenerator<[string, File]>}
 */
async function* walk(sources, folder = "") {
  for await (const source of sources) {
    if (!source) continue;
    const path = folder + source.name;
    const content = await contentOf(source).catch(() => {
      throw new Refusal(`${path}: this browser would not read it. Use “Choose files” or “Choose a folder”.`);
    });
    if (content instanceof File) yield [path, content];
    else yield* walk(content, `${path}/`);
  }
}

/**
 * A file, or what is in a folder.
 * @param {NonNullable<Source>} source
 * @returns {Promise<File | Source[] | AsyncIterable<Source>>}
 */
async function contentOf(source) {
  if (source instanceof File) return source;
  if ("kind" in source) {
    if (source instanceof FileSystemFileHandle) return source.getFile();
    return /** @type {FileSystemDirectoryHandle} */ (source).values();
  }
  if (source.isFile)
    return new Promise((done, failed) => /** @type {FileSystemFileEntry} */ (source).file(done, failed));
  const reader = /** @type {FileSystemDirectoryEntry} */ (source).createReader();
  /** @type {FileSystemEntry[]} */
  const entries = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((done, failed) => reader.readEntries(done, failed));
    if (!batch.length) return entries;
    entries.push(...batch);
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
