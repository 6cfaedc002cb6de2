// The buttons, the odds and the score beside the map.

import { element } from "../../../report/page_parts/dom.js";

/**
 * @param {Choice} choice
 * @param {(picture: string) => string} pictureOf
 * @param {(number: number) => void} press
 */
export function buttonOf({ number, words, picture, ticked, main }, pictureOf, press) {
  const button = element("button", { className: main ? "main" : "", onclick: () => press(number) });
  if (ticked !== null) Object.assign(button, { role: "checkbox", ariaChecked: String(ticked) });
  if (picture) button.append(element("img", { src: pictureOf(picture), alt: "" }));
  button.append(element("span", {}, words));
  return button;
}

/**
 * @param {Choices} group
 * @param {(choice: Choice) => HTMLElement} button
 */
export function groupOf({ title, folded, options }, button) {
  const list = element("div", { className: "choices" });
  const fill = () => list.replaceChildren(...options.map(button));
  if (folded)
    return element("details", { ontoggle: fill }, element("summary", {}, `${title} (${options.length})`), list);
  fill();
  return element("div", {}, ...(title ? [element("h2", {}, title)] : []), list);
}

/** @param {Odds} odds */
export function oddsOf({ title, words, chances }) {
  const rows = chances.map(([code, name, chance, effects]) => {
    const bar = element("i", {});
    bar.style.width = `${chance * 100}%`;
    return element(
      "tr",
      {},
      element("th", {}, code),
      element("td", {}, name, element("small", {}, effects)),
      element("td", { className: "chance" }, bar),
      element("td", {}, `${Math.round(chance * 100)}%`),
    );
  });
  return [element("h2", {}, title), element("p", {}, words), element("table", {}, ...rows)];
}

/** @param {[string, string[], string[][]]} tally */
export function tallyOf([title, headings, rows]) {
  const head = element("tr", {}, ...headings.map((heading) => element("th", {}, heading)));
  const cells = rows.map((row) => element("tr", {}, ...row.map((cell) => element("td", {}, cell))));
  return element("div", { className: "tally" }, element("h2", {}, title), element("table", {}, head, ...cells));
}

/** @param {StoryLine} line */
export function lineOf({ dice, headline, text }) {
  const words = headline ? [element("b", {}, headline), element("small", {}, text)] : [text];
  return [...dice.map((die) => element("b", { className: "die" }, String(die))), ...words];
}
