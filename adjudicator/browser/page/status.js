// Tells the player what is going on: progress, notices and questions. It also keeps jobs in line.

import { byId, element } from "../../report/page_parts/dom.js";
import { Refusal } from "./python.js";

/** @type {Promise<unknown>} */
let line = Promise.resolve();
let jobs = 0;

/**
 * With no stage the bar goes away, and with no share it only shows that work goes on.
 * @param {string} stage
 * @param {number} [share]
 */
export function progress(stage, share) {
  const bar = byId("bar", HTMLProgressElement);
  byId("progress").hidden = !stage;
  byId("stage").textContent = stage && `${stage}…`;
  if (share === undefined) bar.removeAttribute("value");
  else bar.value = share;
}

/**
 * @param {string} text
 * @param {"note" | "unchecked" | "illegal"} kind
 * @param {Record<string, () => void>} buttons By their words.
 */
export function notify(text, kind = "note", buttons = {}) {
  const notice = element(
    "div",
    { className: `notice ${kind}`, role: kind === "note" ? "status" : "alert" },
    element("p", {}, text),
  );
  for (const [words, action] of Object.entries({ ...buttons, Close: () => {} })) {
    const onclick = () => {
      notice.remove();
      action();
    };
    notice.append(element("button", { onclick }, words));
  }
  byId("notices").append(notice);
  notice.scrollIntoView({ block: "nearest" });
}

/** @param {unknown} error */
export function explain(error) {
  const message = error instanceof Error ? error.message : String(error);
  if (error instanceof Refusal) notify(`${message}\nNothing that was kept has changed.`, "illegal");
  else
    notify(
      `The page has failed, through no fault of yours. Your kept logs are safe. Reload it to go on.\n${message}`,
      "illegal",
    );
}

/**
 * Runs a job once those before it are done, with a bar meanwhile, and a notice if it fails.
 * @param {string} stage Empty for a job that is too quick to need a bar, or that shows its own.
 * @param {() => Promise<unknown>} job
 */
export function work(stage, job) {
  jobs += 1;
  document.body.ariaBusy = "true";
  line = line.then(async () => {
    if (stage) byId("notices").replaceChildren();
    progress(stage);
    await job().catch(explain);
    progress("");
    jobs -= 1;
    document.body.ariaBusy = String(jobs > 0);
  });
  return line;
}

/**
 * Resolves to whether the player agreed.
 * @param {string} verb The button that agrees.
 * @param {Node[]} body
 */
export function confirm(verb, ...body) {
  const [yes, no] = [element("button", { value: "yes", className: "main" }, verb), element("button", {}, "Cancel")];
  const dialog = element(
    "dialog",
    {},
    element("form", { method: "dialog" }, ...body, element("p", { className: "row" }, yes, no)),
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    };
  });
}
