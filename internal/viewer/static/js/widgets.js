// The small controls that several pages share.

import { h, setText, svg } from "./dom.js";

/** Outlines on a square of 24. */
const icons = {
  play: "M8 5v14l11-7z",
  pause: "M8 5v14M16 5v14",
  back: "m14 6-6 6 6 6",
  forward: "m10 6 6 6-6 6",
  restart: "M6 5v14M18 6l-8 6 8 6z",
  loop: "m17 3 3 3-3 3M4 12v-2a4 4 0 0 1 4-4h12M7 21l-3-3 3-3M20 12v2a4 4 0 0 1-4 4H4",
  plus: "M12 6v12M6 12h12",
  minus: "M6 12h12",
  fit: "M5 9V5h4M15 5h4v4M19 15v4h-4M9 19H5v-4",
  undo: "m9 5-5 5 5 5M4 10h11a4.5 4.5 0 0 1 0 9h-4",
  redo: "m15 5 5 5-5 5M20 10H9a4.5 4.5 0 0 0 0 9h4",
  brush: "m4 20 1-5L16 4l4 4L9 19zM14 6l4 4",
};

/** @param {keyof typeof icons} name */
export function icon(name) {
  return svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: icons[name] }));
}

/**
 * @param {keyof typeof icons} name
 * @param {string} label
 * @param {() => void} onclick
 */
export function iconButton(name, label, onclick) {
  return h("button", { type: "button", class: "icon", "aria-label": label, title: label, onclick }, icon(name));
}

/**
 * Unlike `disabled`, this lets a button keep the focus. Its handler is still called.
 * @param {HTMLElement} button
 * @param {boolean} enabled
 */
export function enable(button, enabled) {
  button.ariaDisabled = String(!enabled);
}

/**
 * @param {string | [string, ...Node[]]} heading a title, and any controls to stand beside it
 * @param {import("./dom.js").Child[]} children
 */
export function card(heading, ...children) {
  const [title, ...controls] = typeof heading === "string" ? [heading] : heading;
  const header = h("header", {}, h("h2", {}, title), ...controls);
  // A click anywhere in it brings the focus, and so the keys and pastes that follow.
  return h("section", { class: "card", "aria-label": title, tabindex: -1 }, header, ...children);
}

/** @param {string} id */
export function badge(id) {
  return h("span", { id, class: "badge" });
}

/**
 * @param {HTMLElement} element
 * @param {string} state which also picks its colour; "" hides it
 */
export function showBadge(element, state) {
  element.dataset.verdict = state;
  setText(element, state);
}

/** @param {import("./dom.js").Attributes} attributes */
export function codeArea(attributes) {
  return h("textarea", { wrap: "off", spellcheck: "false", autocomplete: "off", autocapitalize: "off", ...attributes });
}

/**
 * Shows a text in a fixed-width font. Its sentences wrap, and its drawings scroll sideways, which
 * must be within a keyboard's reach.
 * @param {string} text
 */
export function codeBlock(text) {
  const lines = text.split(/^/m).map((line) => (/\p{Ll}{3}|\p{Lo}/u.test(line) ? h("span", {}, line) : line));
  return h("pre", { tabindex: 0 }, ...lines);
}

/**
 * @param {string} label
 * @param {HTMLInputElement} box
 */
export function checkbox(label, box) {
  box.type = "checkbox";
  return h("label", { class: "checkbox" }, box, label);
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export function labelled(label, control) {
  return h("label", { class: "field" }, h("span", {}, label), control);
}

/**
 * @param {import("./dom.js").Attributes} attributes
 * @param {[value: string | number, label: string][]} options
 */
export function select(attributes, options) {
  return h("select", attributes, ...options.map(([value, label]) => h("option", { value }, label)));
}

/**
 * Lists what the marks on a board mean.
 * @param {Record<string, string>} meanings by the class that draws each mark
 */
export function legend(meanings) {
  const items = Object.entries(meanings).map(([mark, meaning]) => h("li", {}, h("i", { class: mark }), meaning));
  return h("ul", { class: "legend", "aria-label": "Legend" }, ...items);
}

/**
 * Lists the keys and gestures of a page, folded away.
 * @param {Record<string, string>} actions
 */
export function keyList(actions) {
  const rows = Object.entries(actions).flatMap(([keys, action]) => [h("dt", {}, keys), h("dd", {}, action)]);
  return h("details", { class: "card keys" }, h("summary", {}, "Keys and gestures"), h("dl", {}, ...rows));
}

/**
 * The large number that a page is about.
 * @param {string} value
 * @param {string} unit
 */
export function answer(value, unit) {
  return h(
    "p",
    { class: "answer" },
    h("strong", { id: "answer", ...(value.length > 18 && { class: "long", tabindex: 0 }) }, value),
    " ",
    h("span", {}, unit),
  );
}
