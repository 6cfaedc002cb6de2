// The page's side of the worker: `call` runs a function of adjudicator/browser/.

import { unpack } from "../../report/page_parts/dom.js";
import { runtimeFiles } from "./runtime.js";

/** Input that cannot be used. Its message is the command line's. */
export class Refusal extends Error {}

export class Python {
  /** @type {(worker: Worker) => void} */
  #started = () => {};
  /** @type {Promise<Worker>} */
  #worker = new Promise((resolve) => {
    this.#started = resolve;
  });

  /**
   * After a failure it can be tried again. Calls wait until it has succeeded.
   * @param {Kit} kit
   * @param {import("./store.js").Store} store
   * @param {(stage: string, share?: number) => void} onProgress
   */
  async start(kit, store, onProgress) {
    onProgress("Unpacking the referee");
    const runtime = await runtimeFiles(kit.pyodide, store, (share) => onProgress("Downloading Pyodide, once", share));
    onProgress("Starting Python", 0.2);
    const [sources, game] = await Promise.all([unpack("sources").json(), unpack("game").blob()]);
    const worker = new Worker(URL.createObjectURL(new Blob([kit.worker], { type: "text/javascript" })));
    try {
      await ask(worker, { start: { abi: kit.pyodide.abi, runtime, sources, game } });
      onProgress(`Reading the rules of ${kit.title}`, 0.65);
      await run(worker, "refereeing.warm_up", {}, new Map());
    } catch (error) {
      worker.terminate();
      throw error;
    }
    this.#started(worker);
  }

  /**
   * @param {string} name `module.function`, which takes the desk and these keywords.
   * @param {object} keywords
   * @param {Files} files They appear in `desk.given`.
   * @returns {Promise<{value: any, files: Files}>} With the files that it left in `desk.made`.
   */
  async call(name, keywords = {}, files = new Map()) {
    return run(await this.#worker, name, keywords, files);
  }
}

/**
 * @param {Worker} worker
 * @param {string} name
 * @param {object} keywords
 * @param {Files} files
 */
async function run(worker, name, keywords, files) {
  const reply = await ask(worker, { name, json: JSON.stringify(keywords), files });
  const { value, refused } = JSON.parse(reply.json);
  if (refused) throw new Refusal(refused);
  return { value, files: reply.files };
}

/**
 * @param {Worker} worker
 * @param {WorkerRequest} request
 * @returns {Promise<Extract<WorkerReply, {json: string}>>}
 */
function ask(worker, request) {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve, reject) => {
    worker.onerror = (event) => reject(new Error(event.message ?? "This browser would not start Python."));
    /** @param {MessageEvent<WorkerReply>} event */
    port1.onmessage = ({ data }) => {
      port1.close();
      if ("failure" in data) reject(new Error(data.failure));
      else resolve(data);
    };
    worker.postMessage(request, [port2]);
  });
}
