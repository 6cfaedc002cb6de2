// A form in a dialog, which stays open until what it asks for has been saved.

import { $, button, html } from "./dom.js";
import { save } from "./saving.js";

/**
 * A field has a `column`, a `label`, and perhaps a `value`, `help`, `type` or `choices` (pairs of value and name).
 * `editOf` turns the cells into an edit. Resolves to the edit's result, if it was made.
 */
export function ask(title, fields, editOf) {
  const dialog = $("dialog");
  const fault = html("p", { class: "bad", role: "alert" });
  return new Promise((resolve) => {
    async function submit(event) {
      event.preventDefault();
      event.submitter.disabled = true;
      const answer = await save(editOf(Object.fromEntries(new FormData(event.target))), true);
      event.submitter.disabled = false;
      fault.textContent = answer.refused ?? "";
      if (answer.refused && !answer.workbook) return;
      dialog.close();
      resolve(answer.result);
    }
    const buttons = [button("Cancel", () => dialog.close()), html("button", { class: "main" }, ["Save"])];
    const rows = [html("h2", {}, [title]), ...fields.map(row), fault, html("div", { class: "buttons" }, buttons)];
    dialog.replaceChildren(html("form", { submit }, rows));
    dialog.showModal();
  });
}

function row({ column, label, value = "", help, type, choices }) {
  const input = choices
    ? html("select", { name: column }, choices.map(([id, name]) => new Option(name, id, false, id === value)))
    : html("input", { name: column, value, type, required: column === "name", autocomplete: "off" });
  return html("label", {}, [label, input, help && html("small", {}, [help])]);
}
