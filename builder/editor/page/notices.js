// What the editor has to say: lasting notices under the header, passing ones, and the list of problems.

import { $, button, counted, html } from "./dom.js";

const shown = new Map();

/** One notice for each topic; without text it is taken down. Each action is a label and a function. */
export function notice(topic, text, { bad = false, actions = [], closable = true } = {}) {
  if (shown.get(topic)?.firstChild.textContent === text) return;
  shown.get(topic)?.remove();
  shown.delete(topic);
  if (!text) return;
  const buttons = [...actions, ...(closable ? [["Close", () => {}]] : [])].map(([label, act]) =>
    button(label, () => {
      notice(topic);
      act();
    }),
  );
  shown.set(topic, html("div", { class: bad && "bad", "data-topic": topic }, [html("span", {}, [text]), ...buttons]));
  $("notices").append(shown.get(topic));
}

export function toast(text) {
  document.querySelector(".toast")?.remove();
  const element = html("div", { class: "toast", role: "status" }, [text]);
  document.body.append(element);
  setTimeout(() => element.remove(), 4000);
}

export function showFaults(faults, open) {
  $("faults").replaceChildren(...faults.map(({ severity, text }) => html("li", { class: severity }, [text])));
  $("problems").textContent = counted(faults.length, "problem");
  $("problems").hidden = !faults.length;
  $("problems").classList.toggle("errors", faults.some(({ severity }) => severity === "error"));
  if (open || !faults.length) openFaults(faults.length > 0);
}

function openFaults(open) {
  $("faults").hidden = !open;
  $("problems").setAttribute("aria-expanded", open);
}

$("problems").addEventListener("click", () => openFaults($("faults").hidden));
