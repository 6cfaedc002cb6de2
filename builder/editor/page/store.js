// The game as the page shows it. An edit changes this at once, and the saved files then take its place.

const listeners = [];

export const store = { game: null, tab: "map", terrain: new Map(), regions: new Map(), counters: new Map() };

/** `fresh` is true when the game has just come from the files. */
export const onChange = (listener) => listeners.push(listener);

export function changed(fresh = false) {
  if (store.game) for (const listener of listeners) listener(fresh);
}

export function adopt(game) {
  const byId = (items) => new Map(items.map((item) => [item.id, item]));
  const site = ([terrain, regions, unconfirmed, name]) => ({ terrain, regions, unconfirmed, name });
  game.sites = new Map(Object.entries(game.sites).map(([id, row]) => [id, site(row)]));
  game.lines = mapsOf(game.lines, game.terrain);
  game.proposals.scores = mapsOf(game.proposals.scores, game.terrain);
  game.proposals.sureness = new Map(Object.entries(game.proposals.sureness));
  Object.assign(store, {
    game,
    terrain: byId(game.terrain),
    regions: byId(game.regions),
    counters: byId(game.counters.rows),
  });
  changed(true);
}

const mapsOf = (found, terrain) =>
  new Map(terrain.map(({ id }) => [id, new Map(Object.hasOwn(found, id) ? Object.entries(found[id]) : [])]));

export const groundOf = (site) => site?.terrain.find((id) => store.terrain.get(id)?.kind === "ground");
