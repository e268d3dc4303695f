// Inputs to start from: the example, an empty one, or one that the server makes up.

import { call } from "../api.js";
import { naming } from "../connect.js";
import { h } from "../dom.js";
import { Latest } from "../tasks.js";
import { card, labelled, select } from "../widgets.js";
import { showAnswer } from "./input.js";

/**
 * A number that GenerateInput takes. Left blank, it is the server's choice.
 * @typedef {{name: string, label: string, value?: number}} Knob
 */

/** These styles choose their own sizes, and take no numbers. */
const FIXED_STYLES = ["edge", "extreme"];

/**
 * @param {object} options
 * @param {Api.Puzzle} options.puzzle
 * @param {import("../document/document.js").Doc<import("../document/document.js").Work>} options.doc
 * @param {() => void} options.empty
 * @param {string} options.style what Random starts out asking for
 * @param {Knob[]} options.knobs
 * @param {() => Record<string, number>} [options.size] the numbers that Random takes from the board on show
 * @param {AbortSignal} page
 */
export function startersCard({ puzzle, doc, empty, style: firstStyle, knobs, size }, page) {
  const task = new Latest(page);
  // A reply that came after a later edit would replace it.
  doc.watch(["text"], () => task.cancel(), page);

  const { random } = doc.state;
  const inputs = knobs.map(({ name, value = "" }) =>
    h("input", { name, value: random[name] ?? value, type: "number", min: 0, max: 1e6, placeholder: "any" }),
  );
  const style = select(
    { name: "style" },
    puzzle.styles.map((name) => [name, name]),
  );
  style.value = random.style ?? firstStyle;
  const render = () => {
    for (const input of inputs) input.disabled = FIXED_STYLES.includes(style.value);
  };
  doc.follow(["random"], render, page);
  const oninput = () =>
    doc.adjust({ random: Object.fromEntries([style, ...inputs].map(({ name, value }) => [name, value])) });

  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    const given = inputs.filter((input) => input.value).map((input) => [input.name, input.valueAsNumber]);
    const request = {
      ...(FIXED_STYLES.includes(style.value) ? {} : { ...size?.(), ...Object.fromEntries(given) }),
      puzzle: puzzle.name,
      style: style.value,
      seed: Math.floor(Math.random() * 2 ** 32),
    };
    const labels = Object.fromEntries(knobs.map(({ name, label }) => [name, label]));
    task.run(async (signal) => {
      doc.start((await call("JudgeService/GenerateInput", request, signal).catch(naming(labels))).text);
      showAnswer();
    });
  };
  /** @type {(id: string, label: string, action: () => void) => HTMLElement} */
  const button = (id, label, action) => {
    const onclick = () => {
      action();
      showAnswer();
    };
    return h("button", { id, type: "button", class: "small", onclick }, label);
  };
  const fields = [labelled("Style", style), ...inputs.map((input, i) => labelled(knobs[i].label, input))];
  return card(
    ["Start from", button("example", "Example", () => doc.start(puzzle.example)), button("empty", "Empty", empty)],
    h("form", { class: "row", oninput, onsubmit }, ...fields, h("button", { id: "random" }, "Random")),
    task.alert,
  );
}
