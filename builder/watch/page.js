// A game's text only ever becomes text nodes and attribute values, never markup.

const COUNTERS = " counters"; // No board's id has a space.
const STATUS = { working: "Building…", built: "Up to date", failed: "Not built", stopped: "Watch has stopped" };
const $ = (id) => document.getElementById(id);

let game = null;
let shown = "";
let tab = "";
let cards = { place: new Map(), counter: new Map() };
let pointed = null; // [kind, id]
let kept = null;

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children) element.append(child);
  return element;
}
const html = (tag, attributes = {}, children = []) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, children = []) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function boardView(board) {
  const [width, height] = board.size;
  const shapes = board.places.map((place) => svg("path", { d: place.shape, "data-place": place.id }));
  const picture = svg("image", { href: board.picture, width, height });
  return [svg("svg", { viewBox: `0 0 ${width} ${height}` }, [picture, ...shapes, ...pieces(board)])];
}

function pieces(board) {
  const scenario = game.scenarios.find(({ id }) => id === $("scenario").value);
  const spots = new Map(board.places.map(({ id, at }) => [id, at]));
  const stacks = grouped(scenario?.pieces.filter(([, place]) => spots.has(place)) ?? [], ([, place]) => place);
  const size = game.counterSize;
  return [...stacks].flatMap(([place, stack]) =>
    stack.map(([id, , back], level) => {
      const [x, y] = spots.get(place);
      const fan = (level - (stack.length - 1) / 2) * Math.min(size / 5, size / 1.5 / stack.length);
      const href = cards.counter.get(id).faces.at(back ? -1 : 0);
      const corner = { x: x - size / 2 + fan, y: y - size / 2 - fan };
      return svg("image", { href, ...corner, width: size, height: size, "data-counter": id });
    }),
  );
}

function counterView() {
  const button = ({ id, title, faces }) =>
    html("button", { "data-counter": id, "aria-label": title }, faces.map(facePicture));
  return [...grouped(game.counters, ({ group }) => group)].flatMap(([group, counters]) => [
    html("h2", {}, [group]),
    html("section", {}, counters.map(button)),
  ]);
}

const facePicture = (src) => html("img", { loading: "lazy", alt: "", src });

function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    if (!groups.has(keyOf(item))) groups.set(keyOf(item), []);
    groups.get(keyOf(item)).push(item);
  }
  return groups;
}

function draw() {
  if (!game) return;
  const tabs = [...game.boards, { id: COUNTERS, name: "Counters" }];
  if (!tabs.some(({ id }) => id === tab)) tab = tabs[0].id;
  $("tabs").replaceChildren(
    ...tabs.map(({ id, name }) => html("button", { value: id, "aria-pressed": id === tab }, [name])),
  );
  const board = game.boards.find(({ id }) => id === tab);
  const { scrollLeft, scrollTop } = $("view");
  $("view").replaceChildren(...(board ? boardView(board) : counterView()));
  $("view").scrollTo(scrollLeft, scrollTop);
  drawCard();
}

function drawCard() {
  const [kind, id] = kept ?? pointed ?? [];
  const card = cards[kind]?.get(id);
  document.querySelectorAll(".kept").forEach((element) => element.classList.remove("kept"));
  if (!card) {
    kept = null;
    return;
  }
  if (kept) document.querySelector(`[data-${kind}="${CSS.escape(id)}"]`)?.classList.add("kept");
  const facts = card.facts.flatMap(([name, value, row]) => [
    html("dt", {}, [name]),
    html("dd", {}, [value, html("span", { class: "row" }, [row])]),
  ]);
  $("card").replaceChildren(
    ...(card.faces ?? []).map(facePicture),
    html("h2", {}, [card.title]),
    html("p", { class: "row" }, [card.row]),
    html("dl", {}, facts),
  );
}

function thingUnder(event) {
  const data = event.target.closest("[data-place], [data-counter]")?.dataset;
  return data ? (data.place ? ["place", data.place] : ["counter", data.counter]) : null;
}

function point(event) {
  pointed = thingUnder(event) ?? pointed;
  if (!kept) drawCard();
}

function zoom() {
  const view = $("view");
  const across = (view.scrollLeft + view.clientWidth / 2) / view.scrollWidth;
  const down = (view.scrollTop + view.clientHeight / 2) / view.scrollHeight;
  view.style.setProperty("--zoom", `${$("zoom").value}%`);
  view.style.setProperty("--times", Math.sqrt($("zoom").value / 100));
  view.scrollTo(across * view.scrollWidth - view.clientWidth / 2, down * view.scrollHeight - view.clientHeight / 2);
}

function adopt(next) {
  const chosen = game ? $("scenario").value : null;
  game = next;
  cards = {
    place: new Map(game.boards.flatMap(({ places }) => places).map((place) => [place.id, place])),
    counter: new Map(game.counters.map((counter) => [counter.id, counter])),
  };
  document.title = $("title").textContent = game.title;
  const choices = [...game.scenarios, { id: "", name: "None" }];
  $("scenario").replaceChildren(...choices.map(({ id, name }) => new Option(name, id, false, id === chosen)));
  draw();
}

function showStatus(status) {
  document.body.dataset.status = status;
  $("status").textContent = STATUS[status];
}

async function follow() {
  for (let version = ""; ; ) {
    try {
      const state = await (await fetch(`state.json?${version}`)).json();
      if (state.game && state.game !== shown) {
        const answer = await fetch(state.game);
        if (answer.ok) {
          adopt(await answer.json());
          shown = state.game;
        }
      }
      $("faults").replaceChildren(...state.faults.map(({ severity, text }) => html("li", { class: severity }, [text])));
      $("kit").replaceChildren(...state.kit.map(([name, href]) => html("a", { href, target: "_blank" }, [name])));
      showStatus(state.status);
      version = state.version;
    } catch {
      showStatus("stopped");
      version = "";
      await new Promise((resolve) => setTimeout(resolve, 1000));
    }
  }
}

$("view").addEventListener("pointerover", point);
$("view").addEventListener("focusin", point);
$("view").addEventListener("click", (event) => {
  const thing = thingUnder(event);
  kept = String(thing) === String(kept) ? null : thing;
  drawCard();
});
$("tabs").addEventListener("click", (event) => {
  tab = event.target.value ?? tab;
  draw();
});
$("scenario").addEventListener("change", draw);
$("zoom").addEventListener("input", zoom);
follow();
