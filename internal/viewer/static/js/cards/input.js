// The input of a page as text: typed, pasted or opened. The server reads it, so the
// viewer accepts just what the command line does.

import { bindText } from "../document/fields.js";
import { h } from "../dom.js";
import { fileOpener } from "../transfer.js";
import { card, codeArea } from "../widgets.js";

/**
 * @template {import("../document/document.js").Work} S
 * @param {object} options
 * @param {Api.Puzzle} options.puzzle
 * @param {import("../document/document.js").Doc<S>} options.doc
 * @param {import("../document/reading.js").Reading<S, any>} options.reading
 * @param {Partial<S>} [options.unwritten] what is held beside the text, as it is once that has been typed in
 * @param {Node[]} [options.settings] for how the text is read
 * @param {AbortSignal} page
 */
export function inputCard({ puzzle, doc, reading, unwritten, settings = [] }, page) {
  const text = codeArea({
    id: "text",
    rows: 6,
    "data-edits": true,
    "aria-label": "Input",
    "aria-describedby": "text-error",
  });
  /** Whether the text came all at once, so that its user now looks for the answer. */
  let arrived = false;
  /** What the edit under way leaves outside the selection, if there is one. Autofill gives no warning, and leaves nothing. */
  let spared = /** @type {string | undefined} */ ("");
  text.addEventListener("beforeinput", () => {
    const { value, selectionStart, selectionEnd } = text;
    spared = selectionEnd > selectionStart ? value.slice(0, selectionStart) + value.slice(selectionEnd) : undefined;
  });
  /** @type {(value: string, run: symbol | undefined) => void} */
  const write = (value, run) => {
    const replaced = spared?.trim() === "" || (!value.trim() && doc.state.text.trim());
    spared = "";
    arrived = !run;
    if (replaced) return doc.start(value, undefined, run);
    // A field has only LF, and the file's own line ends must outlast a keystroke.
    const [end = "\n"] = /\r\n?|\n/.exec(doc.state.text) ?? [];
    doc.edit(/** @type {Partial<S>} */ ({ ...unwritten, text: value.replaceAll("\n", end) }), run);
  };
  bindText(text, doc, { read: (state) => state.text, write }, page);
  /** @type {Parameters<typeof fileOpener>[2]} */
  const opened = (value, origin) => {
    arrived = true;
    doc.start(value, origin);
  };
  const opener = fileOpener("file", document.body, opened, page);
  doc.watch(["text"], () => opener.task.cancel(), page);

  reading.events.addEventListener("change", () => {
    text.ariaInvalid = String(reading.refusal !== undefined);
    if (reading.waiting) return;
    if (reading.refusal && (arrived || text === document.activeElement)) {
      // The message comes a moment later, and may lie just below the window's edge.
      requestAnimationFrame(() => reading.messages.at(-1)?.scrollIntoView({ block: "nearest" }));
    } else if (arrived) showAnswer();
    arrived = false;
  });

  const limits = h("p", { class: "hint" }, `Paste on the page, or drop a file on it. Limit: ${puzzle.serviceLimits}.`);
  return card(["Input", opener.button], text, opener.task.alert, ...reading.messages, ...settings, limits);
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
