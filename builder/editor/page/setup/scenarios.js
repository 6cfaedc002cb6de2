// The forms that add a scenario and change one.

import { ask } from "../dialog.js";
import { $ } from "../dom.js";
import { changed, store } from "../store.js";
import { scenario } from "./pieces.js";

let wanted = "";

/** The one in the list, or one that was just added, once it has come back from the files. */
export function chosenScenario() {
  const id = store.game.scenarios.some((each) => each.id === wanted) ? wanted : $("scenario").value;
  if (id === wanted) wanted = "";
  return id;
}

const fieldsOf = ({ name, first_turn: first, last_turn: last }) => [
  { column: "name", label: "Name", value: name },
  { column: "first_turn", label: "First turn", value: first ?? 1 },
  { column: "last_turn", label: "Last turn", value: last || "", help: "Leave blank to play to the game's end" },
];

$("add-scenario").addEventListener("click", async () => {
  const choices = [...store.game.scenarios.map(({ id, name }) => [id, `a copy of ${name}`]), ["", "only what all scenarios share"]];
  const fields = [...fieldsOf({}), { column: "like", label: "Start with", choices, value: scenario().id }];
  wanted = await ask("New scenario", fields, ({ like, ...cells }) => ({ do: "scenario", cells, like, label: `Add ${cells.name}` }));
  changed();
});

$("change-scenario").addEventListener("click", () => {
  const { id, name } = scenario();
  ask(`Change ${name}`, fieldsOf(scenario()), (cells) => ({ do: "scenario", scenario: id, cells, label: `Change ${name}` }));
});
