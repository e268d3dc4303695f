// A page's document: its input, its settings, and their history. Nothing else on a page
// holds any of them. A control writes to the document, and all that is shown follows it.

import { sleep } from "../tasks.js";
import { lastSteps, stepTo, valuesOf } from "./steps.js";

/** @typedef {import("./steps.js").Step} Step */

/**
 * What every page's document holds. A page adds its own settings.
 * @typedef {object} Work
 * @property {string} text the input
 * @property {string} file the name of the file that it came from, if it did
 * @property {string} encoding that file's, if it had a byte order mark
 * @property {number} arrival changes when another input takes its place, and not when it is edited
 * @property {string} output what the user's own program printed
 * @property {boolean} stale whether the input has changed since then
 * @property {Record<string, string>} random the choices beside the Random button
 */

/**
 * A document as it is stored. Its edition changes with its work, and not with how that is looked at.
 * @template S
 * @typedef {{state: S, past: Step[], future: Step[], edition?: number}} Saved
 */

/** How long a run of edits must pause before the server is asked, in milliseconds. */
export const PAUSE = 150;
/** How much of a history is held, in characters. */
const ROOM = 20e6;

/** @template {Work} S */
export class Doc {
  /** What is shown. It is replaced at each change, and never changed in place. */
  state;
  /** The user's own state, which differs from that only under a preview. */
  own;
  /** The steps to undo and to redo, each with the nearest last. */
  past;
  future;
  edition;
  #ofInput;
  /** @type {Step[]} What there was to redo when the present run began. */
  #displaced = [];
  /** @type {Partial<S>} */
  #preview = {};
  /** @type {symbol | undefined} */
  #run;
  #changes = new EventTarget();

  /**
   * @param {Saved<S>} saved
   * @param {Partial<S>} ofInput the settings that belong to one input, as they start out
   */
  constructor({ state, past, future, edition }, ofInput) {
    this.state = state;
    this.own = state;
    this.past = past;
    this.future = future;
    this.edition = edition;
    this.#ofInput = ofInput;
  }

  /** @returns {Saved<S>} */
  get saved() {
    return { state: this.own, past: [...this.past], future: [...this.future], edition: this.edition };
  }

  /** Whether the last change was a keystroke or a stroke of the brush, which more may follow. */
  get inRun() {
    return this.#run !== undefined;
  }

  get previewing() {
    return !holds(this.own, this.#preview);
  }

  /**
   * Makes a change that can be undone. Under a preview, a change of the input first makes that
   * the user's own, and any other changes only the preview.
   * @param {Partial<S>} changes
   * @param {symbol} [run] edits of one run are undone as one
   */
  edit(changes, run) {
    if (holds(this.state, changes)) return;
    if (this.previewing && changes.text === undefined) return this.preview({ ...this.#preview, ...changes });
    this.#adopt();
    this.#record(changes, run);
    this.#publish();
  }

  /**
   * Puts another input in place of this one, and of all that belongs to it.
   * @param {string} text
   * @param {import("../transfer.js").Origin} [origin]
   * @param {symbol} [run]
   */
  start(text, origin, run) {
    const arrival = text === this.state.text ? this.state.arrival : Math.random();
    this.edit({ ...this.#ofInput, ...origin, text, arrival }, run);
  }

  /**
   * Takes back a run that is under way, and leaves the history as it was before.
   * @param {symbol} run
   */
  cancel(run) {
    if (run !== this.#run) return;
    this.#travel(this.past, []);
    this.future = this.#displaced;
    this.preview({});
  }

  /** Makes what is previewed the user's own, as an edit. */
  keepPreview() {
    this.#adopt();
    this.#publish();
  }

  /**
   * Restates the last edit in other values, with no step of its own.
   * @param {Partial<S>} changes
   */
  amend(changes) {
    this.#rewrite(changes);
    this.#publish();
  }

  /**
   * Changes how the work is looked at, which is kept but is no edit. A history holds only
   * parts of texts, so a long text must never be adjusted.
   * @param {Partial<S>} changes
   */
  adjust(changes) {
    this.own = { ...this.own, ...changes };
    this.#run = undefined;
    this.#publish();
  }

  /**
   * Shows someone else's work over the user's own, until an edit or an undo.
   * @param {Partial<S>} values
   */
  preview(values) {
    this.#preview = values;
    this.#run = undefined;
    this.#publish();
  }

  undo() {
    if (!this.previewing) this.#travel(this.past, this.future);
    this.preview({});
  }

  redo() {
    if (this.previewing) return;
    this.#travel(this.future, this.past);
    this.preview({});
  }

  /**
   * Calls a listener after each change of some parts of the state.
   * @param {(keyof S)[] | "all"} keys
   * @param {(state: S) => void} listener
   * @param {AbortSignal} [signal]
   */
  watch(keys, listener, signal) {
    let seen = this.state;
    const onChange = () => {
      const changed = keys === "all" || keys.some((key) => seen[key] !== this.state[key]);
      seen = this.state;
      if (changed) listener(seen);
    };
    this.#changes.addEventListener("change", onChange, { signal });
  }

  /**
   * Calls a listener now, and then as `watch` does.
   * @param {(keyof S)[] | "all"} keys
   * @param {(state: S) => void} listener
   * @param {AbortSignal} signal
   */
  follow(keys, listener, signal) {
    this.watch(keys, listener, signal);
    listener(this.state);
  }

  /**
   * Waits for a pause in a run of edits, given a signal that the next edit aborts.
   * @param {AbortSignal} signal
   */
  async atRest(signal) {
    if (this.inRun) await sleep(PAUSE, signal);
  }

  #adopt() {
    // An empty text stands for work that never came, which is nothing to go back to.
    if (this.previewing && this.state.text) this.#record(this.#preview);
    this.#preview = {};
  }

  /**
   * @param {Partial<S>} changes
   * @param {symbol} [run]
   */
  #record(changes, run) {
    if (run === undefined || run !== this.#run) {
      this.past = [...lastSteps(this.past, ROOM), {}];
      this.#displaced = this.future;
    }
    this.future = [];
    this.#run = run;
    this.#rewrite(changes);
  }

  /**
   * Changes the present state, and leaves the states before and after it as they were.
   * @param {Partial<S>} asked
   */
  #rewrite(asked) {
    const before = this.own;
    const changes = (asked.text ?? before.text) === before.text ? asked : { stale: true, ...asked };
    this.edition = Math.random();
    this.own = { ...before, ...changes };
    for (const steps of [this.past, this.future]) {
      const step = steps.pop();
      if (step) steps.push(stepTo({ ...pick(before, changes), ...valuesOf(step, before) }, this.own));
    }
  }

  /**
   * @param {Step[]} from
   * @param {Step[]} to
   */
  #travel(from, to) {
    const step = from.pop();
    if (!step) return;
    const before = this.own;
    this.edition = Math.random();
    this.own = { ...before, ...valuesOf(step, before) };
    to.push(stepTo(pick(before, step), this.own));
  }

  #publish() {
    this.state = { ...this.own, ...this.#preview };
    this.#changes.dispatchEvent(new Event("change"));
  }
}

/** @type {(state: import("./steps.js").Values, like: object) => import("./steps.js").Values} */
const pick = (state, like) => Object.fromEntries(Object.keys(like).map((key) => [key, state[key]]));

/** @type {(state: import("./steps.js").Values, values: object) => boolean} */
const holds = (state, values) => Object.entries(values).every(([key, value]) => state[key] === value);
