// Ties controls to a document: each shows a part of it, and writes its user's changes back.

import { h, letterOf, takesText } from "../dom.js";
import { enable, iconButton } from "../widgets.js";
import { PAUSE } from "./document.js";
import { difference } from "./steps.js";

/** @typedef {import("./document.js").Work} Work */
/**
 * @template {Work} S
 * @typedef {import("./document.js").Doc<S>} Doc
 */

/** Typing after a pause this long is undone by itself, in milliseconds. */
const NEW_THOUGHT = 1000;
/** The most characters that one key adds or removes. */
const KEYSTROKE = 2;
/** A field takes so long to lay out a longer text that it waits for a pause in the edits. */
const LONG = 50e3;

/**
 * @template {Work} S
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 * @param {Doc<S>} doc
 * @param {{read: (state: S) => string, write: (value: string, run: symbol | undefined) => void}} part
 *   A keystroke belongs to a run, and a paste to none
 * @param {AbortSignal} page
 */
export function bindText(field, doc, { read, write }, page) {
  // The two differ where the document has CRLF, which a field turns into LF.
  let held = "";
  let shown = "";
  let typing = { run: Symbol(), kind: "", at: 0 };
  let timer = 0;

  field.addEventListener("input", (event) => {
    const { inputType: kind = "", timeStamp: at } = /** @type {InputEvent} */ (event);
    const { head, tail, middle } = difference(shown, field.value);
    const pasted = middle.length > KEYSTROKE || kind.startsWith("insertFrom");
    const goesOn = shown.length - head - tail <= KEYSTROKE && kind === typing.kind && at - typing.at < NEW_THOUGHT;
    typing = { run: goesOn ? typing.run : Symbol(), kind, at };
    held = shown = field.value;
    write(shown, pasted ? undefined : typing.run);
  });

  // A phone's keyboard pastes by typing, and a browser then makes an edit of each line.
  field.addEventListener("beforeinput", (event) => {
    const { inputType, data } = /** @type {InputEvent} */ (event);
    if (inputType !== "insertText" || !data?.includes("\n") || field instanceof HTMLInputElement) return;
    event.preventDefault();
    field.setRangeText(data, field.selectionStart, field.selectionEnd, "end");
    field.dispatchEvent(new InputEvent("input", { inputType }));
  });

  const render = () => {
    clearTimeout(timer);
    if (held === read(doc.state)) return;
    held = read(doc.state);
    if (held.replace(/\r\n?/g, "\n") === shown) return;
    field.value = held;
    const caret = field.value.length - difference(shown, field.value).tail;
    shown = field.value;
    if (field === document.activeElement) field.setSelectionRange(caret, caret);
  };
  field.addEventListener("focus", render);
  const onChange = () => {
    clearTimeout(timer);
    if (doc.inRun && held.length > LONG) timer = setTimeout(render, PAUSE);
    else render();
  };
  doc.follow("all", onChange, page);
}

/**
 * Ties a list or a checkbox to a setting.
 * @template {Work} S
 * @param {HTMLSelectElement | HTMLInputElement} control
 * @param {Doc<S>} doc
 * @param {{key: keyof S, by: "edit" | "adjust"}} setting
 * @param {AbortSignal} page
 */
export function bindChoice(control, doc, { key, by }, page) {
  const property = control.type === "checkbox" ? "checked" : "value";
  control.toggleAttribute("data-edits", by === "edit");
  control.addEventListener("change", () =>
    doc[by](/** @type {Partial<S>} */ ({ [key]: Reflect.get(control, property) })),
  );
  doc.follow([key], (state) => Reflect.set(control, property, state[key]), page);
}

export const historyKeys = { "Ctrl Z": "Undo; with Shift, redo" };

/** @param {EventTarget | null} target */
const keepsOwn = (target) => takesText(target) && !(/** @type {Element} */ (target).matches("[data-edits]"));

/**
 * Returns the buttons to undo and redo. In a field that edits the input, marked `data-edits`,
 * their keys take the place of its own history, which knows nothing of the edits that were made
 * outside it. Any other field keeps its own.
 * @param {Doc<Work>} doc
 * @param {AbortSignal} page
 */
export function historyControls(doc, page) {
  const undo = iconButton("undo", "Undo", () => doc.undo());
  const redo = iconButton("redo", "Redo", () => doc.redo());
  const render = () => {
    enable(undo, doc.previewing || doc.past.length > 0);
    enable(redo, !doc.previewing && doc.future.length > 0);
  };
  doc.follow("all", render, page);

  /** @type {(event: Event, action: "undo" | "redo") => void} */
  const take = (event, action) => {
    // With nothing left to undo in one field, Chromium goes on to the one that was typed in before.
    if (!keepsOwn(event.target) || event.target !== document.activeElement) event.preventDefault();
    if (!keepsOwn(document.activeElement)) doc[action]();
  };
  const onKey = (/** @type {KeyboardEvent} */ event) => {
    if (!(event.ctrlKey || event.metaKey) || event.altKey) return;
    const letter = letterOf(event);
    if (letter === "Z") take(event, event.shiftKey ? "redo" : "undo");
    else if (letter === "Y" && event.ctrlKey) take(event, "redo");
  };
  const onMenu = (/** @type {InputEvent} */ event) => {
    if (event.inputType.startsWith("history")) take(event, event.inputType === "historyUndo" ? "undo" : "redo");
  };
  document.addEventListener("keydown", onKey, { signal: page });
  document.addEventListener("beforeinput", onMenu, { signal: page });
  return h("div", { class: "buttons" }, undo, redo);
}
