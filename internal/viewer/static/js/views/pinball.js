// Pinball: edit a board, watch the search set its wildcards, play it, and share it.

import { call, stream } from "../api.js";
import { isProven } from "../best.js";
import { checkCard } from "../cards/check.js";
import { inputCard } from "../cards/input.js";
import { OutputCard } from "../cards/result.js";
import { SEARCH_SETTINGS, SearchCard } from "../cards/search.js";
import { startersCard } from "../cards/starters.js";
import { milliseconds } from "../connect.js";
import { historyControls, historyKeys } from "../document/fields.js";
import { Reading } from "../document/reading.js";
import { documentOf } from "../document/shelf.js";
import { h } from "../dom.js";
import { Sizer } from "../grid/sizer.js";
import { Surface, surfaceKeys } from "../grid/surface.js";
import { contestText, describe, pressed, resized, typed } from "../pinball/editor.js";
import { Game } from "../pinball/game.js";
import { linkTo, sharedToken } from "../pinball/link.js";
import { Live } from "../pinball/live.js";
import { paintBoard } from "../pinball/paint-board.js";
import { ShareCard } from "../pinball/share.js";
import { PLAY_SETTINGS } from "../pinball/transport.js";
import { Refusal } from "../tasks.js";
import { keyList, legend } from "../widgets.js";

export const about =
  "Balls turn at mirrors, and vanish where they meet. The wildcards are set so that the most escape. " +
  "Click a cell or a slot to change it.";

const KEYS = {
  "Click, Enter": "Load or empty a slot; turn a cell into the next kind",
  ". / \\ ?": "Set the cell under the cursor, as do 0 to 3",
  ...surfaceKeys,
  Drag: "Move a zoomed board",
  "J K L": "One tick back, play or pause, one tick on",
  "Shift click": "Show a ball's path; Esc hides it",
  ...historyKeys,
};

/** @type {import("../cards/search.js").Wording} */
function wording({ status, best, bound }) {
  return {
    value: String(best),
    unit: best === 1 ? "ball escapes" : "balls escape",
    detail: isProven(status)
      ? "That is the most that this board allows."
      : `The best so far. A better setting might let out up to ${bound}.`,
  };
}

/** @param {Api.Reply<"PinballService/SearchPinball">} reply */
function standingOf({ status, escaped, board, upperBound, stopReason }) {
  return { status, best: escaped, witness: board, bound: upperBound, stop: stopReason };
}

/** @type {import("../main.js").View["mount"]} */
export function mount(puzzle, page) {
  return new PinballPage(puzzle, page).layout(puzzle, page);
}

class PinballPage {
  /** @type {{status: Api.Status, best?: number, witness: Api.Board} | undefined} The setting on show. */
  #solved;
  /** The text of the shared game on show. Once the document's differs, the board is the user's own. */
  #sharedText = "";
  /** Whether the game was proven here before it was shared. A link may only claim that. */
  #sharedProven = false;
  #guestNote = h(
    "p",
    { id: "guest", class: "hint", hidden: true },
    "This is a shared game. ",
    h("a", { href: "#pinball" }, "Go to your own board"),
    ", or edit this one, after which Undo brings yours back.",
  );

  /**
   * @param {Api.Puzzle} puzzle
   * @param {AbortSignal} page
   */
  constructor(puzzle, page) {
    this.doc = documentOf(puzzle, { ...SEARCH_SETTINGS, ...PLAY_SETTINGS }, {});
    this.doc.preview({}); // the last visit may have been to a shared game
    this.reading = new Reading(
      this.doc,
      {
        keys: ["text"],
        async read({ text }, signal) {
          const { cases, notes } = await call("JudgeService/ParseText", { puzzle: puzzle.name, text }, signal);
          return { value: cases[0].pinball.board, notes };
        },
        changed: () => this.#boardChanged(),
      },
      page,
    );
    this.game = new Game(
      this.doc,
      { moved: () => this.surface.paintOverlay(), takeOver: () => this.live.detach() },
      page,
    );
    const moved = () => {
      this.#solved = this.search.standing;
      this.surface.repaint();
    };
    /** @type {SearchCard<Api.Board>} */
    this.search = new SearchCard(
      this.doc,
      { sense: 1, wording, again: () => this.#takeAsOwn(), moved, settings: [] },
      page,
    );
    this.output = new OutputCard(puzzle, 1);
    this.share = new ShareCard(
      () => this.#shareRequest(),
      (token) => this.#shared(token),
      page,
    );
    this.live = new Live(
      {
        join: (header, first) => this.#join(header, first),
        reach: ({ tick }, moving) => this.game.player.showLive(tick, moving),
        finish: () => this.game.player.seek(this.game.player.recording.lastTick),
        fail: (refusal) => {
          this.surface.cover(refusal.message);
          this.search.clear("refused");
        },
        changed: () => this.share.show(this.live.following ? this.live.token : undefined),
      },
      page,
    );
    /** @type {Sizer<Api.Board>} */
    this.sizer = new Sizer({
      sides: [{ name: "size", label: "Size" }],
      measure: ({ rows }) => [rows.length],
      fault: ([size]) => (size > puzzle.maxSize ? `A board's size is at most ${puzzle.maxSize}.` : ""),
      resize: (board, [size], run) => this.#edit(resized(board, size), run),
      restore: (board, run) => this.reading.assume(board, () => this.doc.cancel(run)),
    });
    const given = () => /** @type {Api.Board} */ (this.reading.value); // a covered surface asks for nothing
    this.surface = new Surface(
      {
        label: "Pinball board",
        ring: 1,
        paintCells: (canvas) => paintBoard(canvas, given(), this.#solved?.witness.rows),
        paintOverlay: (canvas) => this.game.paint(canvas),
        editor: {
          describe: (place) => describe(given(), this.#solved?.witness.rows, place),
          press: (place) => this.#edit(pressed(given(), place)),
          type: (place, key) => this.#edit(typed(given(), place, key)),
          inspect: (place, cell) => this.game.pickBallNear(place, cell),
        },
      },
      page,
    );
  }

  /**
   * @param {Api.Puzzle} puzzle
   * @param {AbortSignal} page
   */
  layout(puzzle, page) {
    const { doc, reading, game, surface, sizer } = this;
    const token = sharedToken();
    if (token === undefined) reading.read();
    else this.#watch(token);
    doc.follow("all", () => (this.#guestNote.hidden = !doc.previewing), page);
    // An output for someone else's game stays with that game, in the history's entry.
    doc.watch(["output"], ({ text, output }) => doc.previewing && history.replaceState({ text, output }, ""), page);
    const startOver = () => {
      surface.fit();
      game.player.rewind();
    };
    doc.watch(["arrival"], startOver, page);

    const table = h(
      "div",
      { class: "table" },
      h("div", { class: "readout" }, game.totals.element, this.live.element),
      this.#guestNote,
      game.alert,
      surface.element,
      game.transport.element,
      h("div", { class: "tools" }, sizer.element, historyControls(doc, page), surface.controls),
      sizer.alert,
      legend({ slot: "Loaded slot", mirror: "Mirror", wildcard: "Wildcard, as set", scar: "Collision" }),
    );
    const starters = {
      empty: () => doc.start(contestText(resized({ rows: [], launch: "" }, sizer.sides[0]))),
      style: "random",
      knobs: [{ name: "wildcards", label: "Wildcards" }],
      size: () => sizer.numbers,
    };
    return {
      verdict: this.search.element,
      stage: [table],
      side: [
        inputCard({ puzzle, doc, reading }, page),
        startersCard({ puzzle, doc, ...starters }, page),
        this.share.element,
        game.fates.element,
        this.output.element,
        keyList(KEYS),
      ],
      check: checkCard(puzzle, doc, undefined, page),
    };
  }

  /**
   * @param {Api.Board | undefined} board unset if the click or key meant nothing
   * @param {symbol} [run]
   */
  #edit(board, run) {
    if (!board) return false;
    const text = contestText(board);
    if (text !== contestText(this.reading.value ?? board))
      this.reading.assume(board, () => this.doc.edit({ text }, run));
    return true;
  }

  /** Shows the document's board, with nothing yet known of its game. */
  #boardChanged() {
    const { value: board, refusal } = this.reading;
    this.#solved = undefined;
    this.sizer.show(board);
    this.output.showSolved(undefined);
    this.game.reset(board?.rows.length);
    if (board) this.surface.show(board.rows.length, board.rows.length);
    else this.surface.cover(refusal && `There is no board to show: ${refusal.message}`);
    this.search.clear(refusal ? "refused" : "waiting");
    if (this.live.token === undefined || this.doc.state.text !== this.#sharedText) this.#takeAsOwn();
  }

  /** Leaves any shared game, searches the board, and then plays the best setting found. */
  #takeAsOwn() {
    if (this.live.token !== undefined) {
      history.pushState(null, "", "#pinball");
      this.doc.keepPreview();
    }
    this.live.close();
    this.share.show(undefined);
    const board = this.reading.value;
    if (!board) return;
    this.output.showSolved(undefined);
    this.game.reset(board.rows.length);
    this.game.transport.suit(board.rows.length);
    const request = () => ({ board, timeLimit: this.doc.state.limit });
    this.search.run(board, {
      prepare: (signal) => this.doc.atRest(signal),
      search: (report, signal) =>
        stream("PinballService/SearchPinball", request, (reply) => report(standingOf(reply)), signal),
      settle: () => this.#play(),
    });
  }

  /** @param {(escaped: number) => void} [counted] */
  #play(counted) {
    if (!this.#solved) return;
    const { witness: board, status, best: escaped } = this.#solved;
    const conclude = (/** @type {number} */ count) =>
      this.output.showSolved({ output: `${count}\n`, proven: isProven(status) });
    if (escaped !== undefined) conclude(escaped);
    this.game.load(board, (summary) => {
      if (escaped === undefined) conclude(summary.escaped);
      counted?.(summary.escaped);
    });
  }

  /** @returns {Api.Request<"PinballService/SharePinball">} */
  #shareRequest() {
    const { value: board, refusal } = this.reading;
    if (!board || !this.#solved)
      throw new Refusal(refusal ? "Mend the input first." : "There is no game to share yet.");
    const { speed, loops } = this.game.player;
    return {
      board,
      playedRows: this.#solved.witness.rows,
      tickInterval: `${(1 / speed).toFixed(3)}s`,
      loop: loops,
      // The server searches only for the bound. Short of a proof it would use all of its time.
      timeLimit: isProven(this.#solved.status) ? this.doc.state.limit : "0.5s",
    };
  }

  /**
   * Joins the game that was just shared, so that its author sees what the others do. The
   * history's entry holds the text as they wrote it, which the link does not.
   * @param {string} token
   */
  #shared(token) {
    const { text } = this.doc.state;
    history.pushState({ text }, "", linkTo(token));
    this.#sharedText = text;
    this.#sharedProven = this.#solved?.status === "SEARCH_STATUS_OPTIMAL";
    this.search.clear("waiting");
    this.live.open(token);
  }

  /**
   * Shows a shared game over the user's own board.
   * @param {string} token
   */
  #watch(token) {
    this.live.open(token);
    this.#preview(undefined, history.state?.text ?? "");
  }

  /**
   * @param {Api.Board | undefined} board
   * @param {string} text "" until the server has sent the board
   */
  #preview(board, text) {
    const theirs = { text, output: history.state?.output ?? "", stale: false, arrival: Math.random() };
    this.#sharedText = text;
    this.reading.assume(board, () => this.doc.preview(text && text === this.doc.own.text ? {} : theirs));
  }

  /**
   * @param {Api.SharedHeader} header
   * @param {boolean} first
   */
  #join({ board, givenRows, status, upperBound, claimedBound, lastTick, tickInterval, loop }, first) {
    this.game.transport.set({ speed: 1000 / milliseconds(tickInterval), loops: loop });
    if (!first) return;
    const given = { rows: givenRows ?? board.rows, launch: board.launch };
    this.#preview(given, this.#sharedText || contestText(given));
    /** @type {{status: Api.Status, claim?: number | undefined}} */
    const proof = this.#sharedProven ? { status: "SEARCH_STATUS_OPTIMAL" } : { status, claim: claimedBound };
    this.#solved = { ...proof, witness: board };
    this.game.player.recording.lastTick = lastTick;
    // The shared stream keeps the time. Trails and scrubbing need the ticks gone by as well.
    this.#play((escaped) => this.search.show({ ...proof, best: escaped, witness: board, bound: upperBound }));
  }
}
