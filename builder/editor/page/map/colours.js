// The colour of each terrain and region in the editor: its own, unless another of its kind has taken that.

import { store } from "../store.js";

const SPARE = ["#e6559b", "#f08a24", "#8f6bd6", "#19b3a6", "#d8c613", "#5b8def", "#a3622f", "#6bbf3a", "#c93636", "#7d8a96"];
let made = { game: null };

export function colourOf(item) {
  if (made.game !== store.game) {
    made = { game: store.game, colours: new Map() };
    const taken = new Set();
    let spares = 0;
    for (const each of [...store.game.terrain, ...store.game.regions]) {
      if (each.id === store.game.blank) continue;
      const own = each.colour && !taken.has(each.kind + each.colour);
      made.colours.set(each, own ? each.colour : SPARE[spares++ % SPARE.length]);
      taken.add(each.kind + each.colour);
    }
  }
  return made.colours.get(item) ?? "#cfcbc0";
}
