// Runs Python off the page's thread. It has no way to the network: the page hands it every file.

const DESK = "/desk";
const GIVEN = `${DESK}/given`;
const MADE = `${DESK}/made`;
const LIBRARY = "/hexwright";

/** @type {any} */
let pyodide;
/** @type {{call: (name: string, json: string) => string}} */
let desk;

/** @param {Extract<WorkerRequest, {start: object}>["start"]} start */
async function begin({ abi, runtime, sources, game }) {
  /** @type {(name: string, type: string) => Blob} */
  const file = (name, type) => new Blob([runtime.get(name) ?? ""], { type });
  /** @type {(name: string) => Promise<any>} */
  const load = (name) => import(URL.createObjectURL(file(name, "text/javascript")));
  // Chromium starts no module worker from a page on the disk, and Pyodide refuses any other that has this function.
  Object.assign(globalThis, { importScripts: undefined });
  // Pyodide fetches its WebAssembly and its library by name.
  globalThis.fetch = async (address) => new Response(file(String(address).split("/").pop() ?? "", "application/wasm"));
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all([
    load("pyodide.mjs"),
    load("pyodide.asm.mjs"),
  ]);
  const lockFileContents = { info: { abi_version: abi }, packages: {} };
  pyodide = await loadPyodide({
    indexURL: "file:///",
    createPyodideModule,
    lockFileContents,
    env: { PYTHONPATH: LIBRARY },
  });
  const { FS } = pyodide;
  for (const [path, text] of Object.entries(sources)) {
    FS.mkdirTree(`${LIBRARY}/${path}`.replace(/\/[^/]*$/, ""));
    FS.writeFile(`${LIBRARY}/${path}`, text);
  }
  FS.mkdirTree(GIVEN);
  FS.writeFile(`${DESK}/game`, new Uint8Array(await game.arrayBuffer()));
  desk = pyodide.runPython(`
import importlib
importlib.invalidate_caches()
from adjudicator.browser.desk import Desk
Desk.of_page("${DESK}")`);
  return { json: "{}", files: new Map() };
}

/** @param {Extract<WorkerRequest, {name: string}>} request */
function call({ name, json, files }) {
  const { FS } = pyodide;
  // They are read where they lie, so a large module or a crowded folder is never copied.
  FS.mount(FS.filesystems.WORKERFS, { blobs: [...files].map(([name, data]) => ({ name, data })) }, GIVEN);
  try {
    const answer = desk.call(name, json);
    /** @type {string[]} */
    const names = FS.readdir(MADE).filter((/** @type {string} */ entry) => !entry.startsWith("."));
    return { json: answer, files: new Map(names.map((each) => [each, new Blob([FS.readFile(`${MADE}/${each}`)])])) };
  } finally {
    FS.unmount(GIVEN);
  }
}

/** @param {MessageEvent<WorkerRequest>} event */
globalThis.onmessage = async ({ data, ports: [port] }) => {
  try {
    port.postMessage("start" in data ? await begin(data.start) : call(data));
  } catch (error) {
    port.postMessage({ failure: error instanceof Error ? error.message : JSON.stringify(error) });
  }
};
