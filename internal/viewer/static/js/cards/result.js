// A result as text, to copy or download.

import { h, setText } from "../dom.js";
import { copy, download } from "../transfer.js";
import { card, codeArea, enable } from "../widgets.js";

/** The most of a result that is shown. A field takes seconds to lay out a megabyte. */
const SHOWN = 100e3;
const CUT = "Only the start is shown here. Copy and Download give all of it.";
const UNPROVEN = "This is the best found, and is not proven.";

/** @typedef {{text: string, file: string, encoding?: string, proven: boolean}} Result */

export class ResultCard {
  /** @type {Result | undefined} */
  #result;
  #field;
  #note = h("p", { class: "hint", role: "status" });
  #buttons = [
    h("button", { type: "button", class: "small copy", onclick: () => this.#copy() }, "Copy"),
    h("button", { type: "button", class: "small download", onclick: () => this.#download() }, "Download"),
  ];

  /**
   * @param {string} title
   * @param {{id: string, rows: number}} field
   */
  constructor(title, field) {
    this.#field = codeArea({ ...field, readonly: true, "aria-label": title });
    this.element = card([title, ...this.#buttons], this.#field, this.#note);
    this.show(undefined);
  }

  /** @param {Result | undefined} result unset while there is none */
  show(result) {
    const { text = "", proven = true } = result ?? {};
    this.#result = result;
    this.#field.value = text.slice(0, SHOWN);
    setText(this.#note, [!proven && UNPROVEN, text.length > SHOWN && CUT].filter(Boolean).join(" "));
    for (const button of this.#buttons) enable(button, result !== undefined);
  }

  async #copy() {
    if (this.#result) setText(this.#note, await copy(this.#field, this.#result.text));
  }

  #download() {
    if (this.#result) download(this.#result.text, { encoding: "", ...this.#result });
  }
}

/** The card for all of an input's answers, as the contest wants them. */
export class OutputCard extends ResultCard {
  #file;

  /**
   * @param {Api.Puzzle} puzzle
   * @param {number} rows
   */
  constructor(puzzle, rows) {
    super("Contest output", { id: "output", rows });
    this.#file = `${puzzle.name}.out`;
  }

  /** @param {{output?: string, proven: boolean} | undefined} solved */
  showSolved(solved) {
    this.show(solved?.output ? { text: solved.output, file: this.#file, proven: solved.proven } : undefined);
  }
}
