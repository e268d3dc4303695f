// The fields that say a board's size, and resize it as they are typed in.

import { h, setText } from "../dom.js";

/**
 * @template B
 * @typedef {object} Sizing
 * @property {{name: string, label: string}[]} sides each named as GenerateInput names it
 * @property {(board: B) => number[]} measure
 * @property {(sides: number[]) => string} fault says why a size is too large, or is ""
 * @property {(board: B, sides: number[], run: symbol) => void} resize
 * @property {(board: B, run: symbol) => void} restore takes back all the resizing of a run
 */

/** @template B */
export class Sizer {
  #sizing;
  #inputs;
  /** @type {B | undefined} */
  #board;
  /**
   * The board as it was before the typing began. Each key resizes that one, so that the 1
   * on the way to 12 cuts nothing off.
   * @type {{board: B, run: symbol} | undefined}
   */
  #origin;
  #resizing = false;
  /** The size of the last board that there was. */
  sides = [5, 5];
  alert = h("p", { class: "error", role: "alert" });

  /** @param {Sizing<B>} sizing */
  constructor(sizing) {
    this.#sizing = sizing;
    const on = { oninput: () => this.#resize(), onblur: () => this.show(this.#board, this.#inputs[0].readOnly) };
    this.#inputs = sizing.sides.map(({ name }) =>
      h("input", { name, type: "number", min: 1, "data-edits": true, ...on }),
    );
    const fields = this.#inputs.map((input, i) => h("label", {}, sizing.sides[i].label, input));
    this.element = h("div", { class: "sizer" }, ...fields);
  }

  /** The size, as GenerateInput takes it. */
  get numbers() {
    return Object.fromEntries(this.#inputs.map(({ name }, i) => [name, this.sides[i]]));
  }

  /**
   * @param {B | undefined} board
   * @param {boolean} [fixed] whether its size cannot be changed
   */
  show(board, fixed = false) {
    this.#board = board;
    if (board) this.sides = this.#sizing.measure(board);
    if (this.#resizing) return;
    this.#origin = undefined;
    setText(this.alert, "");
    for (const [i, input] of this.#inputs.entries()) {
      Object.assign(input, { value: board ? this.sides[i] : "", readOnly: !board || fixed });
    }
  }

  #resize() {
    if (!this.#board || this.#inputs.some(({ value }) => !value)) return;
    this.#origin ??= { board: this.#board, run: Symbol() };
    const { board, run } = this.#origin;
    const sides = this.#inputs.map((input) => input.valueAsNumber);
    const whole = sides.every((side) => Number.isInteger(side) && side > 0);
    const fault = whole ? this.#sizing.fault(sides) : "A size is a whole number, from 1.";
    setText(this.alert, fault);
    this.#resizing = true;
    // A size that is refused puts back the board that its first digits had resized.
    const unchanged = fault || String(sides) === String(this.#sizing.measure(board));
    if (!unchanged) this.#sizing.resize(board, sides, run);
    else if (this.#board !== board) this.#sizing.restore(board, run);
    this.#resizing = false;
  }
}
