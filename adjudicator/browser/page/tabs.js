// The panels beside the map. The one that is open has the map to itself.

import { byId, element } from "../../report/page_parts/dom.js";

/** @typedef {{enter: () => void, leave?: () => void}} Panel */

export class Tabs {
  current = "";
  /** @type {Map<string, {button: HTMLElement, panel: Panel}>} */
  #tabs = new Map();

  /**
   * @param {string} id Of its section in panel.html.
   * @param {string} title
   * @param {Panel} panel
   */
  add(id, title, panel) {
    const button = element(
      "button",
      { id: `${id}-tab`, role: "tab", onclick: () => id === this.current || this.open(id) },
      title,
    );
    byId("tabs").append(button);
    this.#tabs.set(id, { button, panel });
  }

  /** Opening the current one again has it catch up with a change. */
  open(id = this.current) {
    this.#tabs.get(this.current)?.panel.leave?.();
    this.current = id;
    for (const [other, { button }] of this.#tabs) {
      button.ariaSelected = String(other === id);
      byId(other).hidden = other !== id;
    }
    this.#tabs.get(id)?.panel.enter();
  }
}
