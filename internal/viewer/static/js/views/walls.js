// Walls: paint a grid or bring a map, and see its regions and the walls that the search
// would break.

import { call, stream } from "../api.js";
import { checkCard } from "../cards/check.js";
import { inputCard } from "../cards/input.js";
import { OutputCard, ResultCard } from "../cards/result.js";
import { isProven, SEARCH_SETTINGS, SearchCard } from "../cards/search.js";
import { startersCard } from "../cards/starters.js";
import { bindChoice, historyControls, historyKeys } from "../document/fields.js";
import { Reading } from "../document/reading.js";
import { documentOf } from "../document/shelf.js";
import { counted, h, setText } from "../dom.js";
import { cellOf, resizedRows, withCell } from "../grid/cells.js";
import { Sizer } from "../grid/sizer.js";
import { Surface, surfaceKeys } from "../grid/surface.js";
import { Latest } from "../tasks.js";
import { NO_FILE } from "../transfer.js";
import { legendControls } from "../walls/legend.js";
import { paintBreaks, paintGrid, paintParts } from "../walls/paint.js";
import { contestText, dugText, LEGEND_KEYS, NO_LEGEND, read, withRows, writeMap } from "../walls/text.js";
import { wording } from "../walls/wording.js";
import { keyList, labelled, legend, select } from "../widgets.js";

/** @typedef {import("../walls/text.js").Walls} Walls */
/** @typedef {import("../document/document.js").Doc<import("../document/document.js").Work & typeof SETTINGS>} WallsDoc */

export const about = "Break the fewest walls so that all the open cells are joined. Paint a grid, or bring a map.";

/** @type {import("../walls/text.js").Dab[]} */
const NO_DABS = [];
/** What belongs to one input, and so does not outlive it. */
const OF_INPUT = { ...NO_LEGEND, ...NO_FILE, diagonal: false };
const SETTINGS = { ...SEARCH_SETTINGS, ...OF_INPUT, cap: "none", dabs: NO_DABS };

const LARGEST = { side: 4096, cells: 2 ** 20 };

const KEYS = {
  "Click, Enter": "Turn a wall into an open cell, or back",
  Drag: "Paint; with Shift, move a zoomed grid. A finger paints while the brush is pressed",
  "# .": "Set the cell under the cursor",
  ...surfaceKeys,
  ...historyKeys,
};

/** @type {import("../main.js").View["mount"]} */
export function mount(puzzle, page) {
  return new WallsPage(puzzle, page).layout(puzzle, page);
}

class WallsPage {
  /** @type {{ids: number[]}[]} */
  #regions = [];
  /** @type {Api.Reply<"WallsService/SearchWalls"> | undefined} */
  #found;
  #brush = { symbol: ".", run: Symbol() };
  #facts = h("p", { id: "facts", class: "totals" });
  #cap = select({ id: "cap" }, [
    ["none", "None"],
    ["contest", "Contest's"],
  ]);
  #capField = labelled("Cap", this.#cap);
  #dug = new ResultCard("Dug map", { id: "dug", rows: 6 });

  /**
   * @param {Api.Puzzle} puzzle
   * @param {AbortSignal} page
   */
  constructor(puzzle, page) {
    /** @type {WallsDoc} */
    this.doc = documentOf(puzzle, SETTINGS);
    /** Writes dabs into the text, or else the results out. */
    this.writing = new Latest(page);
    this.reading = new Reading(
      this.doc,
      { keys: ["text", "dabs", "file", "encoding", "diagonal", ...LEGEND_KEYS], read, changed: () => this.#solve() },
      page,
    );
    this.doc.watch(["cap"], () => this.#solve(), page);
    bindChoice(this.#cap, this.doc, { key: "cap", by: "edit" }, page);
    this.output = new OutputCard(puzzle, 1);
    this.search = new SearchCard(
      this.doc,
      {
        wording: (standing) => wording(standing, this.#contestCap, this.doc.state.cap === "contest"),
        again: () => this.#solve(),
        settings: [this.#capField],
      },
      page,
    );
    /** @type {Sizer<Walls>} */
    this.sizer = new Sizer({
      sides: [
        { name: "size", label: "Rows" },
        { name: "cols", label: "Columns" },
      ],
      measure: ({ rows }) => [rows.length, rows[0].length],
      fault: ([rows, cols]) =>
        Math.max(rows, cols) > LARGEST.side || rows * cols > LARGEST.cells
          ? `A grid has at most ${counted(LARGEST.side, "row")} or columns, and ${counted(LARGEST.cells, "cell")}.`
          : "",
      resize: (walls, [height, width], run) => {
        const rows = resizedRows(walls.rows, height, width, "#");
        this.reading.assume({ ...walls, rows }, () => this.doc.edit({ text: contestText(rows) }, run));
      },
    });
    this.surface = new Surface(
      {
        label: "Grid of walls",
        ring: 0,
        paintCells: (canvas) => paintGrid(canvas, this.#walls.rows, (cell) => this.#regionAt(cell)),
        paintOverlay: (canvas) => {
          paintBreaks(canvas, this.#found?.breaks ?? []);
          paintParts(canvas, this.reading.value?.map?.parts ?? []);
        },
        editor: {
          describe: (cell) => this.#describe(cell),
          press: (cell) => this.#paint(cell, this.#opposite(cell)),
          type: (cell, key) => this.#paint(cell, key),
          stroke: (cell, first) => {
            if (first) this.#brush = { symbol: this.#opposite(cell), run: Symbol() };
            this.#paint(cell, this.#brush.symbol, this.#brush.run);
          },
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
    const { doc, reading, sizer, surface } = this;
    reading.read();
    const table = h(
      "div",
      { class: "table" },
      h("div", { class: "readout" }, this.#facts),
      this.writing.alert,
      surface.element,
      h("div", { class: "tools" }, sizer.element, historyControls(doc, page), surface.controls),
      sizer.alert,
      legend({ wall: "Wall", solid: "Solid", region: "Open, coloured by region", broken: "Wall to break" }),
    );
    /** @type {(text: string, whole: boolean, origin?: typeof NO_FILE) => Partial<WallsDoc["state"]>} */
    const withText = (text, _, origin) => ({
      ...(origin ? { ...OF_INPUT, ...origin } : !text && NO_FILE),
      text,
      dabs: NO_DABS,
    });
    const start = (/** @type {string} */ text) => doc.edit(withText(text, true, NO_FILE));
    const starters = {
      start,
      empty: () => start(contestText(resizedRows([], sizer.sides[0], sizer.sides[1], "#"))),
      style: "cave",
      knobs: [],
      size: () => sizer.numbers,
    };
    return {
      verdict: this.search.element,
      stage: [table],
      side: [
        inputCard({ puzzle, doc, reading, withText, settings: [legendControls(doc, page)] }, page),
        startersCard({ puzzle, doc, ...starters }, page),
        this.#dug.element,
        this.output.element,
        keyList(KEYS),
      ],
      check: checkCard(puzzle, doc, undefined, page),
    };
  }

  /** The grid, for the surface, which asks for nothing while it is covered. */
  get #walls() {
    return /** @type {Walls} */ (this.reading.value);
  }

  /** The contest's cap, if the text is the contest's and so are the steps. */
  get #contestCap() {
    return this.doc.state.diagonal ? undefined : this.reading.value?.contestCap;
  }

  /** @param {Api.Position} cell */
  #regionAt({ row, col }) {
    return this.#regions[row - 1]?.ids[col - 1] ?? 0;
  }

  /** @param {Api.Position} cell */
  #opposite(cell) {
    return cellOf(this.#walls.rows, cell) === "." ? "#" : ".";
  }

  /** @param {Api.Position} cell */
  #describe(cell) {
    const broken = this.#found?.breaks?.some(({ row, col }) => row === cell.row && col === cell.col);
    const region = this.#regionAt(cell) ? `, region ${this.#regionAt(cell)}` : "";
    const parts = this.#walls.map?.parts ?? [];
    const part = parts.length > 0 ? `, part ${cellOf(parts, cell)}` : "";
    const kinds = { "#": broken ? "wall to break" : "wall", ".": `open${region}${part}`, "@": "solid" };
    return `Row ${cell.row}, column ${cell.col}: ${Reflect.get(kinds, cellOf(this.#walls.rows, cell))}`;
  }

  /**
   * Returns whether the symbol is one that can be painted. A solid cell stays as it is.
   * @param {Api.Position} cell
   * @param {string} symbol
   * @param {symbol} [run]
   */
  #paint(cell, symbol, run) {
    if (symbol !== "#" && symbol !== ".") return false;
    const walls = this.#walls;
    if ([symbol, "@"].includes(cellOf(walls.rows, cell))) return true;
    const rows = withCell(walls.rows, cell, symbol);
    const { text, dabs } = this.doc.state;
    const changes = walls.map ? { dabs: [...dabs, { ...cell, symbol }] } : { text: withRows(text, walls.rows, rows) };
    this.reading.assume({ ...walls, rows }, () => this.doc.edit(changes, run));
    return true;
  }

  /** Shows the document's grid, and searches it. */
  #solve() {
    const { value: walls, refusal } = this.reading;
    const { state } = this.doc;
    this.#found = undefined;
    this.#facts.replaceChildren();
    this.#dug.show(undefined);
    this.output.showSolved(undefined);
    this.writing.cancel();
    this.sizer.show(walls, !walls || walls.map !== undefined);
    this.search.clear(refusal ? "refused" : "waiting");
    // While a hand paints, the regions keep their colours until the server has named them anew.
    if (!walls || !this.doc.inRun || walls.rows.length !== this.#regions.length) this.#regions = [];
    if (!walls) return this.surface.cover(refusal && `There is no grid to show: ${refusal.message}`);

    const cap = this.#contestCap;
    this.#capField.hidden = cap === undefined;
    this.output.element.hidden = walls.contestCap === undefined;
    setText(this.#cap.options[1], `Contest's ${cap ?? ""}`);
    this.surface.show(walls.rows.length, walls.rows[0].length);
    if (state.dabs.length > 0) return this.#writeDabs();
    const grid = { rows: walls.rows, diagonal: state.diagonal };
    const request = () => ({
      ...grid,
      maxBreaks: state.cap === "contest" ? cap : undefined,
      timeLimit: this.doc.state.limit,
    });
    this.search.run(
      async (signal) => {
        await this.doc.atRest(signal);
        await this.#nameRegions(grid, signal);
        await stream("WallsService/SearchWalls", request, (reply) => this.#receive(reply), signal);
      },
      () => this.#writeResults(walls),
    );
  }

  /**
   * The regions are asked for once, and not with each of the search's answers. Solid cells go
   * as walls, which parts the same regions, and is not refused where they cut the grid apart.
   * @param {{rows: string[], diagonal: boolean}} grid
   * @param {AbortSignal} signal
   */
  async #nameRegions(grid, signal) {
    const rows = grid.rows.map((row) => row.replaceAll("@", "#"));
    const explained = await call("WallsService/ConnectRegions", { ...grid, rows, maxBreaks: 0, explain: true }, signal);
    const filled = this.#walls.map?.filled;
    this.#regions = explained.regions;
    this.#facts.replaceChildren(
      h("span", {}, h("b", {}, `${grid.rows.length} × ${grid.rows[0].length}`)),
      h("span", {}, counted(explained.regionCount, "region")),
      ...(filled ? [h("span", {}, `${counted(filled, "cell")} filled`)] : []),
    );
    this.surface.repaint();
  }

  /** @param {Api.Reply<"WallsService/SearchWalls">} reply */
  #receive(reply) {
    this.#found = reply;
    this.search.report({
      status: reply.status,
      best: reply.breakCount,
      bound: reply.lowerBound,
      stop: reply.stopReason,
    });
    this.surface.paintOverlay();
  }

  #writeDabs() {
    const { state } = this.doc;
    this.writing.run(async (signal) => {
      await this.doc.atRest(signal);
      try {
        // The pockets are filled in what comes out, and not in the user's own text.
        const written = { text: await writeMap({ ...state, fillBelow: "" }, state.dabs, signal), dabs: NO_DABS };
        const { value } = await read({ ...state, ...written }, signal);
        this.reading.assume(value, () => this.doc.amend(written));
      } catch (error) {
        if (!signal.aborted) this.search.clear("refused");
        throw error;
      }
    });
  }

  /** @param {Walls} walls */
  #writeResults(walls) {
    const found = this.#found;
    const { state } = this.doc;
    if (!found) return;
    this.writing.run(async (signal) => {
      if (found.breakCount !== undefined) {
        const text = await dugText(state, walls, found.breaks ?? [], signal);
        const file = `dug-${state.file || "map.txt"}`;
        this.#dug.show({ text, file, encoding: state.encoding, proven: isProven(found.status) });
      }
      if (walls.contestCap === undefined) return;
      // It keeps to the contest's own cap and steps, whatever the page's are.
      const request = { puzzle: "walls", text: state.text, timeLimit: state.limit };
      this.output.showSolved(await call("JudgeService/SolveText", request, signal));
    });
  }
}
