// Shows a search as it runs: the best answer, the bound that closes in on it, and
// whether the two have met.

import { isProven, merged, recordOf } from "../best.js";
import { bindChoice } from "../document/fields.js";
import { h, setText, svg } from "../dom.js";
import { Latest } from "../tasks.js";
import { answer, badge, card, enable, labelled, select, showBadge } from "../widgets.js";

/**
 * @template [W=unknown]
 * @typedef {import("../best.js").Standing<W>} Standing
 */

/**
 * Puts a standing in a puzzle's own words.
 * @typedef {(standing: Standing) => {value: string, unit: string, detail: string}} Wording
 */

/** @typedef {{best: number, bound: number, at: number}} Point */

/** A search that is over sooner than `after`, in milliseconds, gets no chart to push the page about. */
const CHART = { width: 300, height: 56, after: 200 };

/** @type {Record<Api.StopReason, string>} */
const ADVICE = {
  STOP_REASON_TIME_LIMIT: "Time ran out. A longer time limit may help.",
  STOP_REASON_MEMORY_LIMIT:
    "The server ran out of memory for it, so more time will not help. The puzzle command has more on your own computer.",
  STOP_REASON_MADE_ROOM: "The server cut it short to make room for someone else. Press Solve to try again.",
  STOP_REASON_DRAINING: "The server was restarting. Press Solve to try again.",
};

/** @param {Standing | undefined} standing */
function advice(standing) {
  if (standing?.stop) return ADVICE[standing.stop];
  return standing?.claim === undefined ? "" : `The link claims a bound of ${standing.claim}. Solve checks it.`;
}

/** The part of a document that this card sets. */
export const SEARCH_SETTINGS = { limit: "10s" };

/** @template W */
export class SearchCard {
  #options;
  #task;
  /** @type {Standing<W> | undefined} The best so far. */
  standing;
  /** @type {Point[]} */
  #history = [];
  /** @type {AbortController | undefined} Set while a search runs. */
  #stopper;
  /** @type {"waiting" | "refused" | undefined} Why there is no input to search, if there is none. */
  #lack = "waiting";
  #headline = h("div");
  #verdict = badge("verdict");
  #detail = h("p", { id: "detail", class: "hint" });
  #outcome = h("div", { class: "outcome", role: "status" }, this.#headline, this.#verdict, this.#detail);
  #chart = h("figure", { class: "chart", "aria-hidden": "true" });
  // Each has its own place, so that a click on Stop that comes too late does nothing.
  #solve = h(
    "button",
    { id: "solve", type: "button", onclick: () => this.#mayRepeat && this.#options.again() },
    "Solve",
  );
  #stop = h("button", { id: "stop", type: "button", onclick: () => this.#stopper?.abort() }, "Stop");

  /**
   * @param {import("../document/document.js").Doc<import("../document/document.js").Work & typeof SEARCH_SETTINGS>} doc
   * @param {object} options
   * @param {1 | -1} options.sense 1 if more is better
   * @param {Wording} options.wording
   * @param {() => void} options.again
   * @param {() => void} options.moved is called when there is a new standing
   * @param {HTMLElement[]} options.settings
   * @param {AbortSignal} page
   */
  constructor(doc, options, page) {
    this.#options = options;
    this.#task = new Latest(page);
    const limit = select(
      { name: "limit" },
      [1, 10, 60].map((seconds) => [`${seconds}s`, `${seconds} s`]),
    );
    bindChoice(limit, doc, { key: "limit", by: "adjust" }, page);
    const settings = [...options.settings, labelled("Time limit", limit)];
    const controls = h("div", { class: "row" }, ...settings, h("div", { class: "buttons" }, this.#solve, this.#stop));
    // The chart comes last, so that its appearing does not move Stop from under the pointer.
    this.element = card("Answer", this.#outcome, controls, this.#task.alert, this.#chart);
    this.element.classList.add("verdict");
    this.#render();
  }

  get #mayRepeat() {
    return !this.#lack && !this.#stopper && !this.#proven;
  }

  get #proven() {
    return this.standing !== undefined && isProven(this.standing.status);
  }

  /**
   * Runs a search in place of any other. It goes on from the standing on show, and from the best
   * that this browser has had for the problem.
   * @param {object} problem all that the answer depends on
   * @param {object} steps
   * @param {(signal: AbortSignal) => Promise<void>} steps.prepare
   * @param {(report: (standing: Standing<W>) => void, signal: AbortSignal) => Promise<void>} steps.search
   * @param {() => void} steps.settle is called once it has ended or been stopped, but not if it was replaced
   */
  run(problem, { prepare, search, settle }) {
    this.#lack = undefined;
    this.#history = [];
    if (this.standing) this.standing = { ...this.standing, stop: undefined, claim: undefined };
    this.#task.run(async (signal) => {
      const stopper = new AbortController();
      signal.addEventListener("abort", () => stopper.abort());
      this.#stopper = stopper;
      this.#render();
      try {
        await prepare(stopper.signal);
        const { known, keep } = await recordOf(problem, this.#options.sense);
        stopper.signal.throwIfAborted();
        /** @param {Standing<any>} next */
        const report = (next) => {
          this.show(merged(this.standing, next, this.#options.sense));
          keep(/** @type {Standing<W>} */ (this.standing));
          if (this.#proven && !isProven(next.status)) stopper.abort();
        };
        if (known) report(known);
        if (!this.#proven) await search(report, stopper.signal);
      } catch (error) {
        if (!stopper.signal.aborted) throw error;
      } finally {
        if (!signal.aborted) {
          this.#stopper = undefined;
          this.#render();
          settle();
        }
      }
    });
  }

  /** @param {Standing<W>} standing */
  show(standing) {
    const { best, bound } = standing;
    this.standing = standing;
    this.#lack = undefined;
    if (best !== undefined) this.#history.push({ best, bound, at: performance.now() });
    this.#render();
    this.#options.moved();
  }

  /**
   * Ends any search, and forgets its answer.
   * @param {"waiting" | "refused"} lack why there is no input to search
   */
  clear(lack) {
    this.#task.cancel();
    this.#stopper = undefined;
    this.standing = undefined;
    this.#history = [];
    this.#lack = lack;
    this.#render();
  }

  #render() {
    const latest = this.standing;
    const running = this.#stopper !== undefined;
    const { value, unit, detail } = latest ? this.#options.wording(latest) : { value: "–", unit: "", detail: "" };
    let verdict = running || this.#lack === "waiting" ? "Waiting" : "No answer";
    if (latest && running) verdict = "Searching";
    else if (latest) verdict = this.#proven ? "Proven" : "Not proven";

    // A screen reader waits for the outcome, and is not read each step towards it.
    this.#outcome.ariaBusy = String(running);
    this.#headline.replaceChildren(answer(value, unit));
    showBadge(this.#verdict, verdict);
    setText(this.#detail, `${detail} ${advice(latest)}`.trim());
    enable(this.#solve, this.#mayRepeat);
    enable(this.#stop, running);
    this.#chart.replaceChildren(...chart(this.#history));
  }
}

/**
 * Plots the answer and the bound against time, if either has moved.
 * @param {Point[]} points
 */
function chart(points) {
  const first = points[0];
  const last = points[points.length - 1];
  if (!first || last.at - first.at < CHART.after || (first.best === last.best && first.bound === last.bound)) return [];
  const values = points.flatMap(({ best, bound }) => [best, bound]);
  const low = Math.min(...values);
  const high = Math.max(...values);
  const span = Math.max(1, last.at - first.at);
  // The square root gives room to the start, where most of the progress falls.
  const x = (/** @type {number} */ at) => 0.94 * CHART.width * Math.sqrt((at - first.at) / span);
  const y = (/** @type {number} */ value) => (CHART.height * (high - value)) / (high - low);
  const steps = (/** @type {"best" | "bound"} */ key) => {
    const d = `M0 ${y(first[key])}${points.map((point) => `H${x(point.at)}V${y(point[key])}`).join("")}H${CHART.width}`;
    return svg("path", { class: key, d });
  };
  return [
    svg("svg", { viewBox: `0 0 ${CHART.width} ${CHART.height}` }, steps("bound"), steps("best")),
    h(
      "figcaption",
      {},
      h("span", { class: "best" }, `answer ${first.best} → ${last.best}`),
      h("span", { class: "bound" }, `bound ${first.bound} → ${last.bound}`),
      h("span", {}, `${(span / 1000).toFixed(1)} s`),
    ),
  ];
}
