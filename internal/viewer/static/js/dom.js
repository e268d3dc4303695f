// Builds elements. Every string goes in as a text node or an attribute, so nothing
// that a user or the server wrote is ever read as markup.

/** @typedef {Record<string, string | number | boolean | ((event: any) => void)>} Attributes */
/** @typedef {Node | string} Child */

/** Whether the page is in a frame of another. */
export const embedded = window.parent !== window;

/**
 * A function is a listener, as in `onclick`. A name such as `--hue` is a CSS
 * property, since the page's policy forbids the style attribute.
 * @template {HTMLElement | SVGElement} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (typeof value === "boolean") element.toggleAttribute(name, value);
    else if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else element.setAttribute(name, String(value));
  }
  element.append(...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * Returns an element of index.html.
 * @param {string} id
 */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Lets a view bring its own styles, so that index.html need not know of it.
 * @param {string} href
 */
export function useStyleSheet(href) {
  document.head.append(h("link", { rel: "stylesheet", href }));
}

/**
 * Leaves an unchanged text alone, which spares a layout, and spares a screen reader
 * saying it again.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Whether keys and pastes at an element are its own, and not the page's.
 * @param {EventTarget | null} target
 */
export function takesText(target) {
  const fields = "textarea, select, input:not([type=range], [type=radio], [type=checkbox])";
  return target instanceof Element && target.matches(fields);
}

/**
 * Returns a key's capital letter. A Korean or Cyrillic layout has no Latin ones, so there
 * a key goes by its place.
 * @param {KeyboardEvent} event
 */
export function letterOf({ key, code }) {
  return /^[ -~]$/.test(key) ? key.toUpperCase() : code.replace("Key", "");
}

/**
 * Writes "1 wall" or "1,200 walls".
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
