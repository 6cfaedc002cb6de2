// What painting does: to the game on the page at once, and as an edit to save.

import { counted } from "../dom.js";
import { save } from "../saving.js";
import { changed, groundOf, store } from "../store.js";

/** A brush's `kind` is a terrain's kind, "region" or "off-map". */
export const OFF_MAP = { kind: "off-map", id: "", name: "Off the map" };

export const isLine = (brush) => brush.kind === "hexside" || brush.kind === "route";

/** A thing is a place's id, or two with a space for a hexside or a step of a route. */
export function dab(brush, thing, on) {
  const { sites, lines, proposals } = store.game;
  const site = sites.get(thing);
  const others = (ids) => ids.filter((id) => id !== brush.id);
  if (brush.kind !== "region") proposals.scores.get(brush.id)?.delete(thing);
  if (isLine(brush)) {
    if (on) lines.get(brush.id).set(thing, false);
    else lines.get(brush.id).delete(thing);
  } else if (brush.kind === "off-map") {
    sites.delete(thing);
  } else if (brush.kind === "ground") {
    const features = (site?.terrain ?? []).filter((id) => store.terrain.get(id)?.kind !== "ground");
    sites.set(thing, { regions: [], name: "", ...site, terrain: [brush.id, ...features], unconfirmed: false });
  } else if (brush.kind === "feature") {
    site.terrain = on ? [...others(site.terrain), brush.id] : others(site.terrain);
  } else {
    const isCountry = (id) => store.regions.get(id)?.kind === "country";
    const kept = others(site.regions).filter((id) => !(on && isCountry(brush.id) && isCountry(id)));
    site.regions = on ? [...kept, brush.id] : kept;
  }
}

/** Only ground can be painted where there is no hex yet. */
export const reaches = (brush, thing) =>
  brush.kind === "ground" || thing.split(" ").every((id) => store.game.sites.has(id));

export function has(brush, thing) {
  const site = store.game.sites.get(thing);
  if (isLine(brush)) return store.game.lines.get(brush.id).has(thing);
  if (brush.kind === "off-map") return !site;
  return Boolean(site?.[brush.kind === "region" ? "regions" : "terrain"].includes(brush.id));
}

export function saveStroke(brush, things, on) {
  const what = isLine(brush) ? counted(things.length, "hexside") : counted(things.length, "hex", "hexes");
  const label = `${on ? "Paint" : "Erase"} ${brush.name}, ${what}`;
  if (brush.kind === "off-map") save({ do: "off-map", places: things, label: `Take ${what} off the map` });
  else if (brush.kind === "region") save({ do: "region", places: things, region: brush.id, on, label });
  else if (isLine(brush)) save({ do: "line", between: things, terrain: brush.id, on, label });
  else save({ do: "paint", places: things, terrain: brush.id, on, label });
  changed();
}

export function apply(brush, things, on) {
  for (const thing of things) dab(brush, thing, on);
  saveStroke(brush, things, on);
}

export function confirmGround(places) {
  for (const id of places) store.game.sites.get(id).unconfirmed = false;
  save({ do: "confirm", places, label: `Confirm ${counted(places.length, "hex", "hexes")}` });
  changed();
}

/** What the Fill tool spreads over. */
export function likeness(brush, id) {
  const site = store.game.sites.get(id);
  if (!site) return null;
  return brush.kind === "region" ? [...site.regions].sort().join() : groundOf(site);
}
