// A shared game and nothing else, as a frame on another site shows it. It goes by
// WatchPinball alone, which is the one method that a server may leave open to all.
// It fetches the whole game and then follows the clock, since a browser has only six
// connections to a server, and a page may embed any number of games.

import { stream } from "../api.js";
import { ApiError, milliseconds, needsToken } from "../connect.js";
import { h } from "../dom.js";
import { Surface } from "../grid/surface.js";
import { clamp } from "../grid/viewport.js";
import { Latest, sleep } from "../tasks.js";
import { badge, showBadge } from "../widgets.js";
import { refusalOf } from "./live.js";
import { paintBoard } from "./paint-board.js";
import { paintGame } from "./paint-game.js";
import { Player } from "./player.js";
import { Recording } from "./recording.js";
import { Totals } from "./totals.js";

/**
 * @param {string} token
 * @param {(() => void) | undefined} signIn is called if even watching needs a token
 * @param {AbortSignal} page
 */
export function spectate(token, signIn, page) {
  /** @type {Api.SharedHeader} */
  let game;
  /** When the game starts, by this computer's clock. */
  let start = 0;
  const state = Object.assign(badge("live"), { role: "status" });
  const totals = new Totals();
  const player = new Player(() => {
    totals.render(player);
    surface.paintOverlay();
  }, page);
  const surface = new Surface(
    {
      label: "A shared game of pinball",
      ring: 1,
      paintCells: (canvas) =>
        paintBoard(canvas, { ...game.board, rows: game.givenRows ?? game.board.rows }, game.board.rows),
      paintOverlay: (canvas) => paintGame(canvas, player.recording, player.time, 0),
    },
    page,
  );
  /** @param {Api.Reply<"PinballService/WatchPinball">} event */
  const receive = ({ header, frame }) => {
    if (frame) player.recording.add(frame);
    if (!header) return;
    game = header;
    start = Date.now() + Date.parse(header.startTime) - Date.parse(header.serverTime);
    player.recording = Object.assign(new Recording(), { lastTick: header.lastTick });
  };
  surface.cover(undefined);
  player.pause();
  showBadge(state, "Connecting");
  new Latest(page).run(async (signal) => {
    try {
      await stream("PinballService/WatchPinball", () => ({ token, wholeGame: true }), receive, signal, { ask: false });
    } catch (error) {
      if (signal.aborted || !(error instanceof ApiError)) throw error;
      showBadge(state, "Cannot watch");
      const locked = "This server shows its games only to those with a token.";
      surface.cover(needsToken(error) ? locked : refusalOf(token, error).message);
      return needsToken(error) ? signIn?.() : undefined;
    }
    surface.show(game.board.rows.length, game.board.rows.length);
    await keepTime(game, start, { player, state }, signal);
  });
  return h(
    "div",
    { class: "spectator" },
    h("div", { class: "readout" }, totals.element, h("div", { class: "live" }, state)),
    surface.element,
  );
}

/**
 * Moves a player from tick to tick, as a game's schedule has them.
 * @param {Api.SharedHeader} game
 * @param {number} start
 * @param {{player: Player, state: HTMLElement}} shown
 * @param {AbortSignal} signal
 */
async function keepTime({ tickInterval, roundDuration, lastTick, startTime }, start, { player, state }, signal) {
  const interval = milliseconds(tickInterval);
  const round = roundDuration ? milliseconds(roundDuration) : Number.POSITIVE_INFINITY;
  player.speed = 1000 / interval;
  for (let reached; ; ) {
    const elapsed = Date.now() - start;
    const tick = elapsed < 0 ? -1 : Math.min(Math.floor((elapsed % round) / interval), lastTick);
    if (tick !== reached) player.showLive(Math.max(0, tick), tick >= 0);
    reached = tick;
    if (tick === lastTick && !roundDuration) return showBadge(state, "Ended");
    showBadge(state, tick < 0 ? `Starts ${new Date(startTime).toLocaleString()}` : "Live");
    // A computer that sleeps stops its timers, so the clock is read each second at least.
    await sleep(clamp(tick < 0 ? -elapsed : interval - (elapsed % interval), 10, 1000), signal);
  }
}
