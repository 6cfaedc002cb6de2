// Steps through a scene on the map, and shows its rulings there.

import { byId, onKeys } from "./dom.js";
import { marksOfRuling } from "./map/marks.js";
import { showPopup } from "./map/popup.js";

export class Replay {
  /** @type {Scene | null} */
  scene = null;
  #at = -1;
  /** @type {Ruling | null} */
  #chosen = null;
  #map;
  #slider = byId("slider", HTMLInputElement);
  #supply = byId("supply", HTMLInputElement);

  /** @param {import("./map/view.js").MapView} map */
  constructor(map) {
    this.#map = map;
    const [back, forward] = [-1, 1].map((by) => () => this.stepTo(this.#at + by));
    byId("back").onclick = back;
    byId("forward").onclick = forward;
    byId("fault").onclick = () => this.#nextFault();
    this.#slider.oninput = () => this.stepTo(Number(this.#slider.value));
    this.#supply.onchange = () => this.#draw();
    onKeys({
      ArrowLeft: back,
      ArrowRight: forward,
      Home: () => this.stepTo(0),
      End: () => this.stepTo(Infinity),
      f: () => this.#nextFault(),
      s: () => byId("supply-switch").hidden || this.#supply.click(),
    });
    addEventListener("click", ({ target }) => {
      const button = target instanceof Element ? target.closest("[data-ruling]") : null;
      const ruling = button && this.scene?.rulings[Number(button.getAttribute("data-ruling"))];
      if (ruling) this.#showRuling(ruling);
    });
  }

  /**
   * Takes the map over, at the scene's end.
   * @param {Scene} scene
   */
  open(scene) {
    this.close();
    this.scene = scene;
    byId("stepper").hidden = scene.frames.length < 2;
    byId("fault").hidden = !scene.rulings.some((ruling) => ruling.verdict === "illegal");
    byId("supply-switch").hidden = !scene.frames.some((frame) => Object.keys(frame.supply ?? {}).length);
    this.#slider.max = String(scene.frames.length - 1);
    this.#map.onClick = ({ place }) => this.showStack(place);
    this.#go(scene, Infinity);
    this.#map.lookAt(scene.opening);
  }

  /** Leaves the map empty, for another panel to use. */
  close() {
    this.scene = null;
    this.#at = -1;
    byId("stepper").hidden = byId("supply-switch").hidden = true;
    this.#map.onClick = () => {};
    this.#map.pieces.clear();
    this.#map.show();
    showPopup(this.#map, []);
  }

  /** @param {number} wanted */
  stepTo(wanted) {
    const { scene } = this;
    if (!scene || scene.frames.length < 2) return;
    const from = this.#at;
    const { focus, step } = this.#go(scene, wanted);
    if (step <= 0 && Math.abs(from - this.#at) > 1) this.#map.lookAt(scene.opening);
    else this.#map.follow(focus, this.#at === from - 1 ? scene.frames[from].focus : []);
  }

  /**
   * Lists a place's pieces, with their markers and their supply.
   * @param {string | null} place
   */
  showStack(place) {
    if (!place || !this.scene) return showPopup(this.#map, []);
    const { places } = this.#map.atlas;
    const frame = this.scene.frames[this.#at];
    const lines = this.#lines();
    const when = frame.supply ? "" : " as the phase began";
    const listed = this.#map.stackAt(place).map(([number, piece]) => {
      const [line, out] = [lines[number], frame.out.includes(number)];
      const source = line?.length ? (places[line[line.length - 1]]?.title ?? line.at(-1)) : "";
      const traced = source ? `Supply line to ${source}${when}.` : `No supply line${when}.`;
      const remark = [out ? "Out of supply." : "", line ? traced : ""].join(" ").trim();
      return { heading: places[place].title, piece, remark, troubled: out || line?.length === 0 };
    });
    showPopup(this.#map, listed);
  }

  /**
   * @param {Scene} scene
   * @param {number} wanted
   * @param {Ruling | null} ruling
   */
  #go({ frames, rulings }, wanted, ruling = null) {
    const last = Math.max(0, Math.min(frames.length - 1, wanted));
    if (last < this.#at) {
      this.#map.pieces.clear();
      this.#at = -1;
    }
    while (this.#at < last) this.#map.change(frames[++this.#at].pieces);
    const frame = frames[this.#at];
    this.#chosen = ruling;
    this.#slider.value = String(this.#at);
    byId("where").textContent = `${frame.log}${frame.step > 0 ? `, step ${frame.step}` : ""} · ${frame.phase}`;
    byId("caption").textContent = frame.caption;
    for (const button of document.querySelectorAll("[data-ruling]")) {
      const own = rulings[Number(button.getAttribute("data-ruling"))];
      button.classList.toggle("shown", ruling ? own === ruling : own?.frame === this.#at);
    }
    showPopup(this.#map, ruling?.aside.map(([heading, piece]) => ({ heading, piece })) ?? []);
    this.#draw();
    return frame;
  }

  #lines() {
    return this.scene?.frames.findLast((frame, index) => index <= this.#at && frame.supply)?.supply ?? {};
  }

  #draw() {
    if (!this.scene) return;
    const { pieces } = this.#map;
    const frame = this.scene.frames[this.#at];
    /** @type {Mark[]} */
    const marks = [];
    if (this.#supply.checked) {
      const lines = Object.entries(this.#lines()).filter(
        ([number, line]) => pieces.get(Number(number))?.place === line[0],
      );
      for (const places of new Map(lines.map(([, line]) => [line.join(), line])).values()) {
        marks.push({ shape: "arrow", kind: "supply-line", places, thin: true, under: true });
      }
    }
    for (const place of new Set(frame.out.flatMap((number) => pieces.get(number)?.place ?? []))) {
      marks.push({ shape: "ring", kind: "cut-off", place, word: "cut off" });
    }
    for (const places of frame.attacks) marks.push({ shape: "arrow", kind: "attack", places, thin: true });
    const rulings = this.#chosen ? [this.#chosen] : this.scene.rulings.filter((ruling) => ruling.frame === this.#at);
    // A fault is drawn last, over whatever else is said of the step.
    rulings.sort((a, b) => Number(a.verdict === "illegal") - Number(b.verdict === "illegal"));
    const lit = new Map(rulings.flatMap(({ pieces, verdict }) => pieces.map((number) => [number, verdict])));
    this.#map.show([...marks, ...rulings.flatMap(marksOfRuling)], lit, this.#chosen?.places ?? frame.focus);
  }

  /** @param {Ruling} ruling */
  #showRuling(ruling) {
    if (!this.scene) return;
    if (ruling.code.startsWith("supply.")) this.#supply.checked = true;
    const { focus } = this.#go(this.scene, ruling.frame, ruling);
    const places = [...ruling.places, ...ruling.route];
    this.#map.lookAt(places.length ? places : focus);
  }

  #nextFault() {
    const faults = this.scene?.rulings.filter((ruling) => ruling.verdict === "illegal") ?? [];
    const index = this.#chosen ? faults.indexOf(this.#chosen) : -1;
    const next = index < 0 ? faults.find((ruling) => ruling.frame > this.#at) : faults[index + 1];
    if (!faults.length) return;
    this.#showRuling(next ?? faults[0]);
    document.querySelector(".ruling.shown")?.scrollIntoView({ block: "nearest" });
  }
}
