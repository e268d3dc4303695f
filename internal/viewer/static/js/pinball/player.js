// The clock of the game on show. It runs by itself, or is set by a shared game's frames.

import { clamp } from "../grid/viewport.js";
import { reducedMotion } from "../theme.js";
import { Recording } from "./recording.js";

/** How many ticks the last collision gets to fade in, once the game is over. */
const AFTERGLOW = 4;
/** How long the balls are shown in their slots before a game, in milliseconds. */
const COUNTDOWN = 700;

/** What a game does when nobody has pressed Play or Pause. */
const unasked = () => (reducedMotion.matches ? "paused" : "playing");

export class Player {
  recording = new Recording();
  /** @type {"paused" | "playing" | "live"} */
  mode = unasked();
  /** In ticks a second. */
  speed = 5;
  loops = true;
  #time = 0;
  /** Whether it is paused only because the game has ended. */
  #over = false;
  /** When the clock last moved, or will start to. */
  #movedAt = 0;
  /** How far the clock may run before a shared game's next frame. */
  #liveLimit = 0;
  #pendingFrame = 0;
  #render;
  #page;

  /**
   * @param {() => void} render is called once a frame while anything changes
   * @param {AbortSignal} page
   */
  constructor(render, page) {
    this.#render = render;
    this.#page = page;
  }

  get tick() {
    return Math.min(Math.floor(this.#time), this.recording.lastTick);
  }

  /** The moment to draw, in ticks. */
  get time() {
    return reducedMotion.matches ? Math.floor(this.#time) : this.#time;
  }

  /**
   * Shows another game. A pause holds, and so does the tick, so that an edit's effect can
   * be seen where it was made.
   * @param {Recording} recording
   * @param {boolean} fromStart
   */
  insert(recording, fromStart) {
    this.recording = recording;
    if (fromStart || this.#over) this.#time = 0;
    if (this.mode === "live" || this.#over) this.mode = unasked();
    this.#over = false;
    this.refresh();
  }

  /** Forgets the tick and any pause, which were another board's. */
  rewind() {
    this.#time = 0;
    this.mode = unasked();
  }

  /** Lets the clock go on from now, if it is running. */
  resume() {
    this.#movedAt = performance.now() + (this.#time === 0 ? COUNTDOWN : 0);
    this.refresh();
  }

  play() {
    if (this.tick === this.recording.lastTick) this.#time = 0;
    this.mode = "playing";
    this.#over = false;
    this.resume();
  }

  pause() {
    this.mode = "paused";
    this.#over = false;
    this.refresh();
  }

  /** @param {number} tick */
  seek(tick) {
    this.#time = clamp(tick, 0, this.recording.lastTick);
    this.pause();
  }

  /**
   * Shows the tick that a shared game has reached. The balls glide on towards the
   * next one, but only the server's word gets them there.
   * @param {number} tick
   * @param {boolean} [moving]
   */
  showLive(tick, moving = true) {
    this.mode = "live";
    this.#time = tick;
    this.#liveLimit = tick;
    if (moving) this.#liveLimit += tick === this.recording.lastTick ? AFTERGLOW : 0.999;
    this.#movedAt = performance.now();
    this.refresh();
  }

  /** Renders before the next frame. */
  refresh() {
    this.#pendingFrame ||= requestAnimationFrame((now) => {
      this.#pendingFrame = 0;
      if (this.#page.aborted) return;
      if (this.#advance(now)) this.refresh();
      this.#render();
    });
  }

  /**
   * Returns whether the clock still runs.
   * @param {number} now
   */
  #advance(now) {
    if (this.mode === "paused" || !this.recording.begun) return false;
    const time = this.#time + (Math.max(0, now - this.#movedAt) * this.speed) / 1000;
    this.#movedAt = Math.max(now, this.#movedAt);
    if (this.mode === "live") {
      this.#time = Math.min(time, this.#liveLimit);
      return time < this.#liveLimit;
    }
    const { summary, length, lastTick } = this.recording;
    this.#time = Math.min(time, summary ? lastTick + AFTERGLOW : Math.max(this.#time, length - 1));
    if (!summary || time < lastTick + AFTERGLOW) return true;
    if (this.loops && lastTick > 0) this.play();
    else [this.mode, this.#over] = ["paused", true];
    return !this.#over;
  }
}
