// Sends edits one at a time, in order, and fetches the game again once the person pauses.

import { $, counted } from "./dom.js";
import { notice, showFaults, toast } from "./notices.js";
import { adopt } from "./store.js";

const STATUS = { saving: "Saving…", saved: "Saved", stopped: "Stopped", unreadable: "Cannot be read" };
const PAUSE = 400;
const POLL = 1000;

const queue = [];
let folder = "";
let sending = false;
let fetching = false;
let touched = 0; // Counts edits, so that a game fetched before one is not shown after it.
let held = false;
let shownVersion = null;
let latest = { undo: null, redo: null };
let trouble = "";
let timer;

/** Resolves to the answer once the edit is on the disk, or refused. A `quiet` refusal is the caller's to show. */
export function save(edit, quiet = false) {
  touched += 1;
  return new Promise((resolve) => {
    queue.push({ edit, resolve, quiet });
    remember();
    send();
  });
}

/** While a stroke or a drag is under way, the game is not replaced. */
export function hold(on) {
  held = on;
  touched += 1;
}

export async function step(direction) {
  if (held || trouble === "stopped") return;
  const label = queue.length ? null : latest[direction];
  const { refused } = await save({ do: direction });
  if (label && !refused) toast(`${direction === "undo" ? "Undone" : "Done again"}: ${label}`);
}

async function ask(name, body) {
  const post = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(name, post);
  if (!response.ok) throw new Error(response.statusText);
  return response.json();
}

async function send() {
  showStatus();
  if (sending || trouble === "stopped") return;
  sending = true;
  let pause = PAUSE;
  try {
    while (queue.length) {
      const { edit, resolve, quiet } = queue[0];
      const answer = await ask("edit.json", edit);
      queue.shift();
      remember();
      hear(answer);
      if (answer.refused && (!quiet || answer.workbook)) refuse(edit, answer);
      else notice("refused");
      if (answer.refused) shownVersion = null;
      // The page cannot show these until the game comes back.
      if (answer.refused || ["undo", "redo", "propose", "add", "remove", "scenario", "area", "name-area", "remove-area", "csv"].includes(edit.do)) pause = 0;
      resolve(answer);
    }
  } catch {
    stop();
  }
  sending = false;
  showStatus();
  pollIn(pause);
}

function refuse(edit, { refused, workbook }) {
  const convert = async () => {
    const answer = await save({ do: "csv", workbook, label: `Move ${workbook} to CSV` });
    if (!answer.refused) save(edit);
  };
  const offer = ` Its tables can move into CSV files. The workbook is then kept untouched as #${workbook}, and no longer read.`;
  const actions = workbook ? [["Move to CSV files", convert]] : [];
  notice("refused", `Not saved. ${refused}${workbook ? offer : ""}`, { bad: true, actions });
}

function hear(news) {
  if (news.failed) return;
  latest = news;
  if (news.elsewhere.length) toast(`${news.elsewhere.join(", ")} changed outside the editor, and was read again.`);
  const open = news.open.join(", ");
  notice("open", open && `${open} is open in a spreadsheet. Close it there: saving it would overwrite what you do here.`, {
    closable: false,
  });
}

function pollIn(delay) {
  clearTimeout(timer);
  timer = setTimeout(poll, delay);
}

async function poll() {
  if (fetching) return pollIn(100);
  fetching = true;
  try {
    if (trouble === "stopped") {
      await ask("news.json");
      trouble = "";
      notice("stopped");
      send();
    } else if (!queue.length && !held && (!document.hidden || shownVersion === null)) {
      if (shownVersion === latest.version) hear(await ask("news.json"));
      if (shownVersion !== latest.version) await fetchGame();
    }
  } catch (error) {
    if (error instanceof TypeError && !/fetch|network|load failed/i.test(error.message)) reportError(error);
    else stop();
  }
  fetching = false;
  showStatus();
  pollIn(POLL);
}

async function fetchGame() {
  const before = touched;
  const state = await ask("state.json");
  hear(state);
  if (before !== touched) return;
  shownVersion = state.version ?? latest.version;
  trouble = state.unreadable || state.failed ? "unreadable" : "";
  showFaults(state.faults ?? [{ severity: "error", text: state.refused }], Boolean(trouble));
  notice("unreadable", trouble && "The game cannot be read. Mend this in its files, and the editor will carry on.", {
    bad: true,
    closable: false,
  });
  if (!trouble) adopt(state);
  if (!folder && state.folder) {
    folder = state.folder;
    offerUnsaved();
  }
}

function stop() {
  trouble = "stopped";
  const waiting = queue.length ? ` It will offer to save your last ${counted(queue.length, "change")}.` : " Everything was saved.";
  notice("stopped", `The editor has stopped. Run hexwright edit again, and use the page that it opens.${waiting}`, {
    bad: true,
    closable: false,
  });
}

function showStatus() {
  const status = trouble || (queue.length ? "saving" : "saved");
  document.body.dataset.status = status;
  document.body.dataset.current = !queue.length && shownVersion === latest.version;
  $("status").textContent = STATUS[status];
  for (const part of document.querySelectorAll("main, .panel")) part.inert = Boolean(trouble);
  for (const [direction, keys] of [["undo", "Ctrl+Z"], ["redo", "Ctrl+Y"]]) {
    $(direction).disabled = trouble === "stopped" || (latest[direction] === null && !queue.length);
    $(direction).title = latest[direction] ? `${latest[direction]} (${keys})` : "";
  }
}

// Edits that are not on the disk yet are kept in the browser, in case either program is killed.

const unsaved = () => `unsaved ${folder}`;

function remember() {
  const edits = queue.map(({ edit }) => edit).filter((edit) => !["undo", "redo"].includes(edit.do));
  try {
    if (edits.length) localStorage.setItem(unsaved(), JSON.stringify(edits));
    else localStorage.removeItem(unsaved());
  } catch {
    // Storage that is full or switched off must not stop the saving itself.
  }
}

function offerUnsaved() {
  const edits = JSON.parse(localStorage.getItem(unsaved()) ?? "[]");
  if (!edits.length) return;
  const labels = edits.map(({ label }) => label).slice(0, 5).join("; ");
  notice("unsaved", `When the editor last stopped, ${counted(edits.length, "change")} had not been saved: ${labels}.`, {
    actions: [["Save now", () => edits.forEach((edit) => save(edit))], ["Discard", remember]],
    closable: false,
  });
}

addEventListener("beforeunload", (event) => queue.length && trouble !== "stopped" && event.preventDefault());
export const start = () => pollIn(0);
