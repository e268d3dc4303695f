// Shows the page that the URL's fragment names: "#walls", or "#t=TOKEN" for a shared game.

import { call } from "./api.js";
import { statementCard } from "./cards/statement.js";
import { needsToken } from "./connect.js";
import { fetchWork } from "./document/shelf.js";
import { byId, embedded, h } from "./dom.js";
import { sharedToken } from "./pinball/link.js";
import { spectate } from "./pinball/spectator.js";
import { Latest, Refusal } from "./tasks.js";

/**
 * A puzzle's page. `mount` builds it, and the signal aborts when it is left.
 * @typedef {object} View
 * @property {string} about what the puzzle asks, in a sentence or two
 * @property {(puzzle: Api.Puzzle, signal: AbortSignal) => Parts} mount
 */

/** @typedef {{verdict?: Node, stage: Node[], side: Node[], check: HTMLElement}} Parts */

/**
 * The views, by the name of their puzzle. The first is the front page.
 * @type {Record<string, () => Promise<View>>}
 */
const loaders = {
  pinball: () => import("./views/pinball.js"),
  walls: () => import("./views/walls.js"),
  darts: () => import("./views/darts.js"),
  sheep: () => import("./views/sheep.js"),
  pancakes: () => import("./views/pancakes.js"),
};

const names = Object.keys(loaders);
// All are fetched now, so that a page can still be opened while the server restarts.
const views = embedded ? [] : await Promise.all(names.map((name) => loaders[name]()));
const links = names.map((name) => h("a", { href: `#${name}` }, name));
const page = new Latest(new AbortController().signal);
/** @type {Api.Puzzle[] | undefined} */
let puzzles;

/**
 * @param {AbortSignal} signal
 * @param {boolean} [signIn] whether a visitor with no token is to be asked for one even to watch a game
 */
async function show(signal, signIn = false) {
  const token = sharedToken();
  const named = /\w+/.exec(location.hash.replace(/%../g, " "))?.[0].toLowerCase();
  const index = token !== undefined || named === undefined ? 0 : names.indexOf(named);
  links.forEach((link, i) => {
    link.ariaCurrent = i === index ? "page" : null;
  });
  const retry = h("button", { type: "button", onclick: () => page.run(show) }, "Try again");
  byId("view").replaceChildren(h("div", { class: "failure" }, page.alert, embedded || index < 0 ? "" : retry));

  if (embedded && token === undefined) throw new Refusal("A frame can show only a live link to a game.");
  if (embedded) return byId("view").replaceChildren(spectate(token ?? "", undefined, signal));
  if (index < 0)
    throw new Refusal("This link names no puzzle and no game. Copy the whole of it again, or pick a puzzle.");
  const ask = signIn || token === undefined;
  try {
    puzzles ??= (await call("JudgeService/ListPuzzles", {}, signal, { ask })).puzzles;
  } catch (error) {
    if (ask || !needsToken(error)) throw error;
    // The server may let anyone watch, though all else needs a token.
    const game = spectate(token ?? "", () => page.run((next) => show(next, true)), signal);
    return byId("view").replaceChildren(h("h1", { class: "unseen" }, "A shared game"), game);
  }
  await fetchWork(names[index]);
  signal.throwIfAborted();
  mount(/** @type {Api.Puzzle} */ (puzzles.find(({ name }) => name === names[index])), views[index], signal);
}

/**
 * @param {Api.Puzzle} puzzle
 * @param {View} view
 * @param {AbortSignal} signal
 */
function mount(puzzle, view, signal) {
  const { verdict = "", stage, side, check } = view.mount(puzzle, signal);
  const statement = statementCard(puzzle, signal);
  /** @type {(label: string, target: HTMLElement) => HTMLElement} */
  const jump = (label, target) => {
    const onclick = () => {
      target.scrollIntoView();
      (target.querySelector("textarea") ?? target).focus({ preventScroll: true });
    };
    return h("button", { type: "button", class: "link", onclick }, label);
  };
  const jumps = h("p", { class: "jumps" }, jump("Read the statement", statement), jump("Check your program", check));
  document.title = `${puzzle.title} · puzzled`;
  byId("view").replaceChildren(
    h(
      "div",
      { class: "bench" },
      h("header", { class: "intro" }, h("h1", {}, puzzle.title), h("p", {}, view.about), jumps),
      verdict,
      h("div", { class: `stage ${puzzle.name}` }, ...stage),
      h("div", { class: "side" }, ...side),
    ),
    h("div", { class: "study" }, check, statement),
  );
}

document.documentElement.classList.toggle("embedded", embedded);
byId("puzzles").append(...links);
addEventListener("hashchange", () => page.run(show));
page.run(show);
