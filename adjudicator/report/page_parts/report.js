// Starts a saved report, or an answer drawn on the map.

import { byId, unpack } from "./dom.js";
import { marksOfAnswer, placesOf } from "./map/marks.js";
import { MapView } from "./map/view.js";
import { openAllToPrint } from "./printing.js";
import { Replay } from "./replay.js";

async function start() {
  /** @type {[Atlas, {scene: Scene, pictures: Record<string, string>}]} */
  const [atlas, { scene, pictures }] = await Promise.all([unpack("atlas").json(), unpack("packed").json()]);
  const map = new MapView(atlas, pictures);
  new Replay(map).open(scene);
  if (scene.answer) {
    const marks = marksOfAnswer(scene.answer);
    byId("supply-switch").hidden = true;
    map.show(marks, new Map(), placesOf(marks));
    map.lookAt(placesOf(marks));
  }
  document.body.dataset.ready = "yes";
}

openAllToPrint();
start();
