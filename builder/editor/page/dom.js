// A game's text only ever becomes text nodes and attribute values, never markup.

export const $ = (id) => document.getElementById(id);

/** An attribute that is a function listens for that event. Children that are false or null are left out. */
export function html(tag, attributes = {}, children = []) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (name.startsWith("aria-") || (value !== false && value != null)) element.setAttribute(name, value);
  }
  element.append(...children.filter(Boolean));
  return element;
}

export const button = (children, click, attributes = {}) =>
  html("button", { type: "button", click, ...attributes }, [children].flat());

export function show(element, children) {
  element.hidden = !children;
  element.replaceChildren(...(children || []).filter(Boolean));
}

export function press(group, value) {
  for (const each of group.children) each.setAttribute("aria-pressed", each.value === value);
}

export function offer(select, choices, chosen) {
  select.replaceChildren(...choices.map(({ id, name }) => new Option(name, id, false, id === chosen)));
}

export const isTyping = (event) => event.target.matches("input:not([type=checkbox], [type=range]), select, dialog *");

export const counted = (number, thing, things = `${thing}s`) =>
  `${number.toLocaleString("en")} ${number === 1 ? thing : things}`;

/** Whether every word that was typed is somewhere in these texts. */
export function matches(search, texts) {
  const whole = texts.join(" ").toLowerCase();
  return search.toLowerCase().split(/\s+/).every((word) => whole.includes(word));
}
