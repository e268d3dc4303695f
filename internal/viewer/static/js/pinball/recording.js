// A game's frames, as the server sent them, kept by ball so that any moment can be
// drawn with the way that led to it.

import { stream } from "../api.js";

/**
 * The largest board that is played. The balls of an N x N game take at most about 4N²
 * steps in 2N² ticks, so this keeps a recording to two million small integers.
 */
export const LARGEST_PLAYED = 500;

/** A place is kept as the one integer row * STRIDE + col. */
const STRIDE = 1024;

/** @type {Record<string, number>} What a step adds to a place. */
const STEPS = { HEADING_DOWN: STRIDE, HEADING_UP: -STRIDE, HEADING_RIGHT: 1, HEADING_LEFT: -1 };

export class Recording {
  /**
   * Each ball's place at each tick, up to the one on which it goes or the next to come.
   * @type {Map<number, number[]>}
   */
  tracks = new Map();
  /** @type {(Api.Collision & {tick: number})[]} */
  collisions = [];
  /** @type {(Api.Ball & {tick: number})[]} */
  escapes = [];
  /** @type {Api.Summary | undefined} */
  summary;
  /** Whether its frames have been asked for. */
  begun = false;
  lastTick = 0;
  /** @type {number[]} */
  #inPlay = [];
  /** @type {number[]} */
  #escaped = [];
  /** @type {number[]} */
  #destroyed = [];

  /** How many ticks have come. */
  get length() {
    return this.#escaped.length;
  }

  /**
   * Fetches the game unpaced. A stream that breaks is resumed where it broke.
   * @param {Api.Board} board with every wildcard set
   * @param {AbortSignal} signal
   */
  load(board, signal) {
    this.begun = true;
    return stream(
      "PinballService/SimulatePinball",
      () => ({ board, fromTick: this.length }),
      ({ header, frame, summary }) => {
        if (header) this.lastTick = header.lastTick;
        if (frame) this.add(frame);
        if (summary) this.summary = summary;
      },
      signal,
    );
  }

  /** @param {number} tick */
  totalsAt(tick) {
    if (tick >= this.length) return undefined;
    return { inPlay: this.#inPlay[tick], escaped: this.#escaped[tick], destroyed: this.#destroyed[tick] };
  }

  /** @param {Api.Frame} frame the next */
  add({ balls = [], collisions = [], escapes = [], escaped, destroyed }) {
    const tick = this.length;
    this.begun = true;
    /** @type {(id: number, place: Api.Position) => number[]} */
    const extend = (id, { row, col }) => {
      const track = this.tracks.get(id) ?? [];
      track[tick] = row * STRIDE + col;
      this.tracks.set(id, track);
      return track;
    };
    for (const ball of balls) {
      const track = extend(ball.id, ball);
      track.push(track[tick] + STEPS[ball.heading]);
    }
    for (const ball of escapes) {
      extend(ball.id, ball);
      this.escapes.push({ ...ball, tick });
    }
    for (const collision of collisions) {
      for (const id of collision.ballIds) extend(id, collision);
      this.collisions.push({ ...collision, tick });
    }
    this.#inPlay.push(balls.length);
    this.#escaped.push(escaped);
    this.#destroyed.push(destroyed);
  }
}

/**
 * Returns a ball's place at a time within its track, which may lie between two ticks.
 * @param {number[]} track
 * @param {number} time
 */
export function placeOn(track, time) {
  const from = track[Math.floor(time)];
  const to = track[Math.ceil(time)];
  const share = time % 1;
  return {
    row: Math.floor(from / STRIDE) * (1 - share) + Math.floor(to / STRIDE) * share,
    col: (from % STRIDE) * (1 - share) + (to % STRIDE) * share,
  };
}
