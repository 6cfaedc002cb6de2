// The card in the map's corner that lists pieces.

import { byId, element } from "../dom.js";

/** @typedef {{heading: string, piece: Piece, remark?: string, troubled?: boolean}} Listed */

/**
 * With nothing to list it closes.
 * @param {import("./view.js").MapView} map
 * @param {Listed[]} listed
 */
export function showPopup(map, listed) {
  /** @type {(picture: string) => HTMLImageElement} */
  const image = (picture) => element("img", { src: map.pictureOf(picture), alt: "" });
  const rows = listed.flatMap(({ heading, piece, remark, troubled }, index) => {
    const words = element("span", {}, piece.name);
    for (const [name, picture] of piece.markers)
      words.append(element("small", { className: "marker" }, image(picture), name));
    if (remark) words.append(element("small", { className: troubled ? "troubled" : "" }, remark));
    const row = element("div", {}, image(piece.picture), words);
    return heading === listed[index - 1]?.heading ? [row] : [element("b", {}, heading), row];
  });
  byId("stack").replaceChildren(...rows);
  byId("stack").hidden = !rows.length;
}
