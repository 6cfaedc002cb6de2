// What a hex holds: in a line under the map, and on a card where it can be named.

import { $, button, html, show } from "../dom.js";
import { save } from "../saving.js";
import { changed, store } from "../store.js";
import { between } from "./board.js";
import { confirmGround } from "./brushes.js";

const nameIn = (items) => (id) => items.get(id)?.name ?? id;

export function summary(place) {
  const site = store.game.sites.get(place?.id);
  if (!site) return place ? (place.title ?? `${place.id} · off the map`) : "";
  const terrain = site.terrain.map(nameIn(store.terrain)).join(", ") + (site.unconfirmed ? " (unconfirmed)" : "");
  const title = place.title ?? `${place.id} ${site.name}`.trim();
  return [title, terrain, site.regions.map(nameIn(store.regions)).join(", ")].filter(Boolean).join(" · ");
}

export function showHexCard(board, id, close) {
  const [hex, site] = [board.places.get(id), store.game.sites.get(id)];
  if (hex?.kind !== "hex" || !site) return show($("hex-card"), null);
  if ($("hex-card").dataset.hex === id && document.activeElement.matches("#hex-card input")) return;
  $("hex-card").dataset.hex = id;
  function rename({ target }) {
    store.game.sites.get(id).name = target.value.trim();
    save({ do: "cells", table: "hexes", rows: { [id]: { name: target.value } }, label: `Name ${id}` });
    $("pointer").focus();
    changed();
  }
  const lines = [...store.game.lines].flatMap(([terrain, there]) => {
    const others = board.neighbours(hex).filter((other) => there.has(between(hex, other)));
    return others.length ? [`${store.terrain.get(terrain).name} toward ${others.map((other) => other.id).join(", ")}`] : [];
  });
  show($("hex-card"), [
    button("✕", close, { class: "close", "aria-label": "Close" }),
    html("h2", {}, [`Hex ${id}`]),
    ...[...summary(hex).split(" · ").slice(1), ...lines].map((text) => html("p", {}, [text])),
    html("label", { class: "line" }, ["Name", html("input", { value: site.name, change: rename })]),
    site.unconfirmed && html("div", { class: "buttons" }, [button("Confirm its ground", () => confirmGround([id]))]),
  ]);
}
