// The page of a puzzle whose case is one line: a field that holds one case of the input,
// a way to step through the others, and the working below.

import { call } from "../api.js";
import { checkCard } from "../cards/check.js";
import { inputCard, showAnswer } from "../cards/input.js";
import { OutputCard } from "../cards/result.js";
import { startersCard } from "../cards/starters.js";
import { ApiError } from "../connect.js";
import { bindText, historyControls } from "../document/fields.js";
import { Reading } from "../document/reading.js";
import { documentOf } from "../document/shelf.js";
import { h } from "../dom.js";
import { Latest, Refusal } from "../tasks.js";
import { answer, badge, showBadge } from "../widgets.js";
import { caseOnShow, placesRead, preamble, withCase } from "./cases.js";
import { Stepper } from "./stepper.js";

/**
 * @typedef {object} LinePuzzle
 * @property {string} label names the field
 * @property {string} noun is what a case is called
 * @property {import("./cases.js").Layout} layout
 * @property {import("../cards/starters.js").Knob[]} knobs
 * @property {(each: Api.Case, signal: AbortSignal) => Promise<Worked>} work solves a case and draws it
 */

/** @typedef {{value: string, unit: string, working: Node[]}} Worked */

/**
 * @param {LinePuzzle} kind
 * @returns {import("../main.js").View["mount"]}
 */
export function linePage(kind) {
  return (puzzle, page) => new LinePage(kind, puzzle, page).layout(page);
}

class LinePage {
  #kind;
  #puzzle;
  #field = h("input", {
    id: "case",
    "data-edits": true,
    spellcheck: "false",
    autocomplete: "off",
    autocapitalize: "off",
    "aria-describedby": "case-error",
  });
  #printed = h("p", { id: "printed", class: "error", role: "status" });
  #headline = h("div");
  #waiting = badge("verdict");
  #working = h("div", { class: "working" });

  /**
   * @param {LinePuzzle} kind
   * @param {Api.Puzzle} puzzle
   * @param {AbortSignal} page
   */
  constructor(kind, puzzle, page) {
    this.#kind = kind;
    this.#puzzle = puzzle;
    this.doc = documentOf(puzzle, {}, { place: 1, typed: /** @type {import("./cases.js").Cases["typed"]} */ (null) });
    this.task = new Latest(page);
    this.task.alert.id = "case-error";
    this.output = new OutputCard(puzzle, 4);
    this.stepper = new Stepper((place) => this.doc.adjust({ place }));
    this.reading = new Reading(
      this.doc,
      {
        keys: ["text"],
        read: async ({ text }, signal) => {
          const solved = await call("JudgeService/SolveText", { puzzle: puzzle.name, text }, signal);
          return { value: solved, notes: solved.notes };
        },
        changed: () => {
          this.output.showSolved(this.reading.value);
          this.#show();
        },
      },
      page,
    );
    this.doc.watch(["place", "typed"], () => this.#show(), page);

    /** @type {(value: string, run?: symbol) => void} */
    const write = (value, run) => this.doc.edit(withCase(this.doc.state, value, kind.layout), run);
    bindText(this.#field, this.doc, { read: () => this.#case.value, write }, page);
    // A field of one line would join the lines of what is pasted or dropped into it.
    this.#field.addEventListener("paste", (event) => this.#takeMany(event, event.clipboardData?.getData("text")));
    this.#field.addEventListener("drop", (event) => this.#takeMany(event, event.dataTransfer?.getData("text")));
    this.#field.addEventListener("beforeinput", (event) => this.#takeMany(event, event.data));
  }

  /** @param {AbortSignal} page */
  layout(page) {
    const { doc, reading } = this;
    const { label, layout, knobs } = this.#kind;
    const puzzle = this.#puzzle;
    const empty = () => {
      doc.edit(withCase({ text: "", place: 1, typed: null }, "", layout));
      this.#field.focus();
    };
    /** @type {import("../cards/check.js").Cases} */
    const cases = {
      shown: () => placesRead(doc.state, layout).indexOf(this.#case.place) + 1,
      show(number) {
        doc.adjust({ place: placesRead(doc.state, layout)[number - 1] });
        showAnswer();
      },
      watch: (stepped) => doc.watch(["place"], stepped, page),
      note: this.#printed,
    };
    const tools = h("div", { class: "tools" }, h("label", { for: "case" }, label), this.stepper.element);
    tools.append(historyControls(doc, page));
    const parts = {
      stage: [
        h("div", { class: "entry" }, tools, this.#field, this.task.alert, this.#printed),
        h("div", { class: "headline", role: "status" }, this.#headline, this.#waiting),
        this.#working,
      ],
      side: [
        inputCard({ puzzle, doc, reading, unwritten: { typed: null } }, page),
        this.output.element,
        startersCard({ puzzle, doc, empty, style: "random", knobs }, page),
      ],
      check: checkCard(puzzle, doc, cases, page),
    };
    reading.read();
    return parts;
  }

  get #case() {
    return caseOnShow(this.doc.state, this.#kind.layout);
  }

  /**
   * Makes the whole input of a text of several cases, just as it is.
   * @param {Event} event
   * @param {string | null | undefined} text
   */
  #takeMany(event, text) {
    const { layout } = this.#kind;
    if (!text || (text.match(layout.piece)?.length ?? 0) < 2) return;
    event.preventDefault();
    this.doc.start(text);
  }

  #show() {
    const shown = this.#case;
    this.stepper.show(shown);
    this.#headline.replaceChildren(answer("–", ""));
    showBadge(this.#waiting, "Waiting");
    // The last drawing fades where it is, or the page would jump at each key.
    this.#working.inert = true;
    this.task.run(async (signal) => {
      if (this.reading.waiting) return;
      try {
        const { value, unit, working } = await this.#kind.work(await this.#parse(shown.value, signal), signal);
        this.#headline.replaceChildren(answer(value, unit));
        this.#settle(working, "");
      } catch (error) {
        signal.throwIfAborted();
        this.#settle([], "No answer");
        throw error;
      }
    });
  }

  /**
   * @param {Node[]} working
   * @param {string} verdict
   */
  #settle(working, verdict) {
    this.#working.replaceChildren(...working);
    this.#working.inert = false;
    showBadge(this.#waiting, verdict);
  }

  /**
   * Reads the field by itself, so that a fault in it is told by its column alone.
   * @param {string} value
   * @param {AbortSignal} signal
   */
  async #parse(value, signal) {
    const { noun, layout } = this.#kind;
    const pieces = value.match(layout.piece)?.length ?? 0;
    this.#field.ariaInvalid = String(pieces > 1);
    if (pieces === 0) throw new Refusal(`Type a ${noun}, or paste a whole file.`);
    if (pieces > 1) throw new Refusal(`This field holds one ${noun}, with no blank in it.`);
    const request = { puzzle: this.#puzzle.name, text: preamble(layout) + value };
    const { cases } = await call("JudgeService/ParseText", request, signal).catch((error) => {
      if (!(error instanceof ApiError) || !error.column) throw error;
      this.#field.ariaInvalid = "true";
      throw new Refusal(`column ${error.column}: ${error.fault}`);
    });
    const { refusal } = this.reading;
    if (refusal instanceof ApiError && refusal.line) throw new Refusal(`In the input, ${refusal.message}`);
    return cases[0];
  }
}
