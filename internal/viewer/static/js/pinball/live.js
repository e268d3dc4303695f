// Follows a shared game, and says whether the page is in step with it.

import { stream } from "../api.js";
import { ApiError, milliseconds } from "../connect.js";
import { h } from "../dom.js";
import { Latest, Refusal } from "../tasks.js";
import { badge, showBadge } from "../widgets.js";

/**
 * @typedef {object} Watcher
 * @property {(header: Api.SharedHeader, first: boolean) => void} join is called at each connection
 * @property {(frame: Api.Frame, moving: boolean) => void} reach
 * @property {() => void} finish is called when a game that does not loop is over
 * @property {(refusal: Refusal) => void} fail
 * @property {() => void} [changed] is called when `following` may have changed
 */

/** A stream is taken for frozen once a message is this late, in milliseconds. */
const GRACE = 2000;
/** The longest delay that a timer takes. */
const LONGEST_TIMER = 2 ** 31 - 1;

export class Live {
  /** The shared game on show, even while the user has paused it, or undefined. */
  token = /** @type {string | undefined} */ (undefined);
  /** Whether the page shows what the link's other watchers see, or is about to. */
  following = false;
  #watcher;
  #task;
  #joined = false;
  #state = badge("live");
  #rejoin = h(
    "button",
    { id: "rejoin", type: "button", class: "small", onclick: () => this.#follow() },
    "Back to live",
  );
  element = h("div", { class: "live", hidden: true }, this.#state, this.#rejoin);

  /**
   * @param {Watcher} watcher
   * @param {AbortSignal} page
   */
  constructor(watcher, page) {
    this.#watcher = watcher;
    this.#task = new Latest(page);
    this.#state.role = "status";
    // All of a browser's tabs share its six connections, so a hidden one gives its own up.
    document.addEventListener("visibilitychange", () => this.following && this.#follow(), { signal: page });
  }

  /** @param {string} token */
  open(token) {
    this.token = token;
    this.#joined = false;
    this.element.hidden = false;
    this.#follow();
  }

  /** Hands the clock to the user. */
  detach() {
    if (!this.following) return;
    this.#task.cancel();
    this.#show("Not live", false);
    this.#rejoin.hidden = false;
  }

  close() {
    this.#task.cancel();
    this.token = undefined;
    this.#show("", false);
    this.element.hidden = true;
  }

  #follow() {
    // The button is about to go, and the keyboard's place would go with it.
    if (document.activeElement === this.#rejoin) document.getElementById("toggle")?.focus();
    this.#rejoin.hidden = true;
    this.#show("Connecting", true);
    this.#task.run(async (signal) => {
      if (document.hidden) return;
      let timer = 0;
      const request = () => {
        clearTimeout(timer);
        this.#show("Connecting", true);
        return { token: this.token ?? "" };
      };
      const receive = this.#receiver((due) => {
        clearTimeout(timer);
        timer = setTimeout(() => this.#follow(), Math.min(due + GRACE, LONGEST_TIMER));
      });
      try {
        await stream("PinballService/WatchPinball", request, receive, signal);
        this.#show("Ended", false);
      } catch (error) {
        if (signal.aborted || !(error instanceof ApiError)) throw error;
        this.#show("Cannot watch", false);
        this.#watcher.fail(refusalOf(this.token, error));
      } finally {
        clearTimeout(timer);
      }
    });
  }

  /**
   * @param {(due: number) => void} expect is told how soon the next message must come, in milliseconds
   * @returns {(event: Api.Reply<"PinballService/WatchPinball">) => void}
   */
  #receiver(expect) {
    let game = { loop: false, lastTick: 0, interval: 0, rest: 0 };
    let tick = -1;
    return ({ header, frame, summary }) => {
      if (header) {
        const interval = milliseconds(header.tickInterval);
        const rest = header.roundDuration ? milliseconds(header.roundDuration) - header.lastTick * interval : 0;
        game = { ...header, interval, rest };
        this.#watcher.join(header, !this.#joined);
        this.#joined = true;
        const wait = Date.parse(header.startTime) - Date.parse(header.serverTime);
        expect(Math.max(0, wait));
        if (wait <= 0) return;
        this.#watcher.reach({ tick: 0, escaped: 0, destroyed: 0 }, false);
        this.#show(`Starts ${new Date(header.startTime).toLocaleString()}`, true);
        return;
      }
      expect(summary ? game.rest : game.interval);
      this.#show("Live", true);
      if (frame) {
        tick = frame.tick;
        this.#watcher.reach(frame, true);
      }
      // A watcher who comes between two rounds, or is slow, gets no last frame.
      if (summary && tick !== game.lastTick) this.#watcher.reach({ ...summary, tick: game.lastTick }, false);
      if (summary && !game.loop) this.#watcher.finish();
    };
  }

  /**
   * @param {string} state
   * @param {boolean} following
   */
  #show(state, following) {
    const changed = following !== this.following;
    this.following = following;
    showBadge(this.#state, state);
    if (changed) this.#watcher.changed?.();
  }
}

/**
 * Says why a game cannot be watched.
 * @param {string | undefined} token
 * @param {ApiError} error
 */
export function refusalOf(token, error) {
  const damage = token ? error.fault : "it stops before its game; copy the whole link again";
  return error.field === "token" ? new Refusal(`This link cannot be opened: ${damage}.`) : error;
}
