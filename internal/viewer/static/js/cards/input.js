// The input of a page as text: typed, pasted or opened. The server reads it, so the
// viewer accepts just what the command line does.

import { bindText } from "../document/fields.js";
import { h, takesText } from "../dom.js";
import { fileOpener, NO_FILE } from "../transfer.js";
import { card, codeArea } from "../widgets.js";

/**
 * @template {import("../document/document.js").Work} S
 * @param {object} options
 * @param {Api.Puzzle} options.puzzle
 * @param {import("../document/document.js").Doc<S>} options.doc
 * @param {import("../document/reading.js").Reading<S, any>} options.reading
 * @param {(text: string, whole: boolean, origin?: import("../transfer.js").Origin) => Partial<S>} options.withText
 *   the edit that a new text makes. It has an origin if it takes the place of all the old one
 * @param {Node[]} [options.settings] for how the text is read
 * @param {AbortSignal} page
 */
export function inputCard({ puzzle, doc, reading, withText, settings = [] }, page) {
  const text = codeArea({ id: "text", rows: 6, "aria-label": "Input", "aria-describedby": "text-error" });
  /** Whether the text came all at once, so that its user now looks for the answer. */
  let arrived = false;
  /** @type {typeof withText} */
  const write = (value, whole, origin) => {
    arrived = whole;
    return withText(value, whole, origin);
  };
  /** Whether the edit under way replaces all that the field held. */
  let replacing = false;
  text.addEventListener("beforeinput", () => {
    replacing = text.value !== "" && text.selectionEnd - text.selectionStart === text.value.length;
  });
  /** @type {typeof withText} */
  const typed = (value, pasted) => {
    const origin = replacing ? NO_FILE : undefined;
    replacing = false;
    return write(value, pasted, origin);
  };
  bindText(text, doc, { read: (state) => state.text, write: typed }, page);
  const opener = fileOpener("file", document.body, (value, origin) => doc.edit(write(value, true, origin)), page);

  const onPaste = (/** @type {ClipboardEvent} */ { target, clipboardData }) => {
    const value = clipboardData?.getData("text");
    if (value && !takesText(target)) doc.edit(write(value, true, NO_FILE));
  };
  document.addEventListener("paste", onPaste, { signal: page });

  reading.events.addEventListener("change", () => {
    text.ariaInvalid = String(reading.refusal !== undefined);
    if (reading.waiting) return;
    if (reading.refusal && (arrived || text === document.activeElement)) {
      // The message comes a moment later, and may lie just below the window's edge.
      requestAnimationFrame(() => reading.messages.at(-1)?.scrollIntoView({ block: "nearest" }));
    } else if (arrived) showAnswer();
    arrived = false;
  });

  const limits = h("p", { class: "hint" }, `Paste or drop a file anywhere. Limit: ${puzzle.serviceLimits}.`);
  return card(["Input", opener.button], text, opener.alert, ...reading.messages, ...settings, limits);
}

/** Brings the answer into sight, with the board that is under or beside it. */
export function showAnswer() {
  if (![...document.querySelectorAll(".verdict, #board, .entry, .headline")].every(isInSight)) {
    document.querySelector(".verdict, .stage")?.scrollIntoView();
  }
}

/** @param {Element} element */
function isInSight(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return top >= 0 && bottom <= innerHeight;
}
