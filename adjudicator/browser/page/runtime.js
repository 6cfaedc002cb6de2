// Gets Pyodide's files: from the page itself, from an earlier visit, or from where the kit says. Each is checked by hash.

import { unpack } from "../../report/page_parts/dom.js";

const SILENCE_MS = 20_000;

/**
 * @param {PyodideRelease} release
 * @param {import("./store.js").Store} store
 * @param {(share: number) => void} onProgress
 * @returns {Promise<Files>}
 */
export async function runtimeFiles(release, store, onProgress) {
  const total = release.files.reduce((sum, { size }) => sum + size, 0);
  /** @type {Map<string, number>} */
  const received = new Map();
  /** @type {(file: PyodideRelease["files"][number]) => Promise<[string, Blob]>} */
  const get = async ({ name, size, sha256 }) => {
    const own = release.addresses.length ? await store.get("runtime", name) : await unpack(name).blob();
    if (own && (await hasHash(own, sha256))) return [name, own];
    /** @type {(bytes: number) => void} */
    const count = (bytes) => {
      received.set(name, bytes);
      onProgress([...received.values()].reduce((sum, each) => sum + each) / total);
    };
    let damaged = !release.addresses.length;
    for (const address of release.addresses) {
      const fetched = await download(address + name, size, count).catch(() => null);
      if (fetched && (await hasHash(fetched, sha256))) {
        // Only next week's visit is slower if this fails.
        await store.put("runtime", name, fetched).catch(() => {});
        return [name, fetched];
      }
      damaged ||= Boolean(fetched);
    }
    throw new Error(advice(release, damaged ? name : ""));
  };
  return new Map(await Promise.all(release.files.map(get)));
}

/**
 * @param {PyodideRelease} release
 * @param {string} damaged
 */
function advice({ version, addresses }, damaged) {
  if (!addresses.length) return "This page has been damaged. Get a new copy of it.";
  const { host } = new URL(addresses[0]);
  const cause = damaged
    ? `What ${host} sent as ${damaged} is not that of Pyodide ${version}, so it was not run. A network's sign-in page can cause this.`
    : `The referee needs Pyodide, a free download of about 7 MB, and could not get it from ${host}.`;
  return `${cause}\nConnect to the internet and try again: once is enough, as this browser keeps it. Or ask whoever made this kit for one built with “hexwright build --offline”, which needs no network.`;
}

/**
 * @param {string} address
 * @param {number} size Any more than this is not read.
 * @param {(bytes: number) => void} count
 */
async function download(address, size, count) {
  const stop = new AbortController();
  let timer = setTimeout(() => stop.abort(), SILENCE_MS);
  try {
    const response = await fetch(address, { credentials: "omit", signal: stop.signal });
    if (!response.ok || !response.body) return null;
    const reader = response.body.getReader();
    const chunks = [];
    for (let bytes = 0; bytes <= size; ) {
      const { value } = await reader.read();
      if (!value) break;
      clearTimeout(timer);
      timer = setTimeout(() => stop.abort(), SILENCE_MS);
      chunks.push(value);
      bytes += value.length;
      count(Math.min(bytes, size));
    }
    return new Blob(chunks);
  } finally {
    clearTimeout(timer);
    stop.abort();
  }
}

/**
 * By the browser's integrity check, since `crypto.subtle` is missing on a plain http host.
 * @param {Blob} blob
 * @param {string} sha256
 */
async function hasHash(blob, sha256) {
  const address = URL.createObjectURL(blob);
  try {
    await (await fetch(address, { integrity: `sha256-${sha256}` })).arrayBuffer();
    return true;
  } catch {
    return false;
  } finally {
    URL.revokeObjectURL(address);
  }
}
