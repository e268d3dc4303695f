// A grid on a canvas that can be zoomed, and edited by pointer or by keyboard. It has
// two layers, so that what moves is drawn without the many cells that do not.

import { h, setText } from "../dom.js";
import { darkScheme, readPalette } from "../theme.js";
import { enable, iconButton } from "../widgets.js";
import { listenForGestures } from "./gestures.js";
import { Viewport } from "./viewport.js";

/**
 * All that a painter needs.
 * @typedef {import("./viewport.js").Projection & {
 *   pen: CanvasRenderingContext2D, palette: import("../theme.js").Palette}} Canvas
 */

/**
 * @typedef {object} Grid
 * @property {string} label
 * @property {0 | 1} ring
 * @property {(canvas: Canvas) => void} paintCells
 * @property {(canvas: Canvas) => void} paintOverlay
 * @property {Editor} [editor] without one, the grid can only be looked at
 */

/**
 * @typedef {object} Editor
 * @property {(cell: Api.Position) => string} describe for a screen reader
 * @property {(cell: Api.Position) => void} press by a tap, Enter or Space
 * @property {(cell: Api.Position, key: string) => boolean} type returns whether the key meant something
 * @property {(place: Api.Position, cell: number) => void} [inspect] by a tap with Shift, which changes nothing
 * @property {(cell: Api.Position, first: boolean) => void} [stroke]
 */

/** @type {Record<string, [rows: number, cols: number] | undefined>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const ZOOM_STEP = 1.6;

/** What every surface answers to, for a page's list of keys. */
export const surfaceKeys = {
  Arrows: "Move the cursor, once a click or Tab has reached the board; with Shift, by ten",
  "+ −": "Zoom, as do a pinch and Ctrl with the wheel",
};

export class Surface {
  #grid;
  #viewport;
  #palette = readPalette();
  #cursor = { row: 1, col: 1 };
  #cursorShows = false;
  #pendingFrame = 0;
  #covered = true;
  /** Whether the drag under way has reached a cell. */
  #stroking = false;
  /** Whether a finger's drag paints. Until it is asked to, it scrolls the page. */
  #fingerPaints = false;
  #cells = h("canvas");
  #overlay = h("canvas");
  #cover = h("p", { id: "cover", class: "cover" });
  #spoken = h("p", { class: "unseen", "aria-live": "polite" });
  #brush = iconButton("brush", "Paint with a finger", () => this.#letFingerPaint(!this.#fingerPaints));
  #zoomButtons = [
    iconButton("plus", "Zoom in", () => this.#zoom(ZOOM_STEP)),
    iconButton("minus", "Zoom out", () => this.#zoom(1 / ZOOM_STEP)),
    iconButton("fit", "Show the whole board", () => this.#zoom(0)),
  ];

  /**
   * @param {Grid} grid
   * @param {AbortSignal} page
   */
  constructor(grid, page) {
    const { editor, label } = grid;
    this.#grid = grid;
    this.#viewport = new Viewport(grid.ring);
    const forEditing = {
      tabindex: 0,
      role: "application",
      "aria-label": `${label}. The arrow keys move, and Enter changes a cell.`,
      onfocus: () => this.#showCursor(this.area.matches(":focus-visible")),
      onblur: () => this.#showCursor(false),
      onmousedown: (/** @type {MouseEvent} */ event) => this.#aim(event),
    };
    const role = editor ? forEditing : { role: "img", "aria-label": label };
    this.area = h("div", { id: "board", ...role }, this.#cells, this.#overlay);
    this.element = h("div", { class: "surface" }, this.area, this.#cover, this.#spoken);
    /** The buttons, for a page to put where they cover no cell. */
    this.controls = h("div", { class: "buttons zoom" }, ...(editor?.stroke ? [this.#brush] : []), ...this.#zoomButtons);
    this.#brush.id = "brush";
    this.#letFingerPaint(false);
    if (editor) this.area.addEventListener("keydown", (event) => this.#keyDown(event, editor));
    listenForGestures(this.area, {
      tap: (point, shifted) => this.#tap(point, shifted),
      paints: (finger) => editor?.stroke !== undefined && (!finger || this.#fingerPaints),
      stroke: (from, to, first) => this.#stroke(from, to, first),
      zoom: (factor, point) => this.#zoom(factor, point),
      zoomed: () => this.#viewport.zoom > 1,
      pan: (dx, dy) => {
        this.#viewport.panBy(dx, dy);
        this.repaint();
      },
    });

    const observer = new ResizeObserver(() => this.#resize());
    observer.observe(this.area);
    page.addEventListener("abort", () => observer.disconnect());
    const recolour = () => {
      this.#palette = readPalette();
      this.repaint();
    };
    darkScheme.addEventListener("change", recolour, { signal: page });
  }

  /**
   * Repaints for a grid that has changed. One of a new size is shown whole.
   * @param {number} rows
   * @param {number} cols
   */
  show(rows, cols) {
    const resized = rows !== this.#viewport.rows || cols !== this.#viewport.cols;
    Object.assign(this.#viewport, { rows, cols });
    this.#cursor = this.#viewport.nearestCell(this.#cursor);
    this.#covered = false;
    setText(this.#cover, "");
    delete this.element.dataset.lack;
    this.#zoom(resized ? 0 : 1);
  }

  /** Forgets the zoom, which was another grid's. */
  fit() {
    this.#zoom(0);
  }

  /**
   * Says why there is no grid to show, and takes no edit until there is one.
   * @param {string | undefined} refusal unset while the grid is on its way
   */
  cover(refusal) {
    this.#covered = true;
    this.element.dataset.lack = refusal ? "refused" : "waiting";
    setText(this.#cover, refusal ?? "Waiting for the server…");
    setText(this.#spoken, "");
    this.repaint();
  }

  /** Paints both layers before the next frame, however often it is asked. */
  repaint() {
    this.#pendingFrame ||= requestAnimationFrame(() => {
      this.#pendingFrame = 0;
      this.#paint();
    });
  }

  /** Paints the upper layer at once. */
  paintOverlay() {
    const canvas = this.#cleared(this.#overlay);
    if (this.#covered) return;
    this.#grid.paintOverlay(canvas);
    if (!this.#cursorShows) return;
    const { pen, palette, x, y } = canvas;
    const side = Math.max(canvas.cell, 10);
    Object.assign(pen, { globalAlpha: 1, lineWidth: 3, strokeStyle: palette.accent });
    pen.strokeRect(x(this.#cursor.col) - side / 2, y(this.#cursor.row) - side / 2, side, side);
  }

  #paint() {
    const { zoom, zoomable } = this.#viewport;
    for (const [i, button] of this.#zoomButtons.entries()) enable(button, i === 0 ? zoomable : zoom > 1);
    this.area.classList.toggle("zoomed", zoom > 1);
    // Under a cover the last picture is left to fade, or the board would flash at each key.
    if (!this.#covered) this.#grid.paintCells(this.#cleared(this.#cells));
    this.paintOverlay();
  }

  /** @param {boolean} paints */
  #letFingerPaint(paints) {
    this.#fingerPaints = paints;
    this.#brush.ariaPressed = String(paints);
    this.area.classList.toggle("painting", paints);
  }

  /**
   * @param {HTMLCanvasElement} layer
   * @returns {Canvas}
   */
  #cleared(layer) {
    const pen = /** @type {CanvasRenderingContext2D} */ (layer.getContext("2d"));
    pen.reset();
    pen.scale(layer.width / this.#viewport.width, layer.height / this.#viewport.height);
    Object.assign(pen, { lineCap: "round", lineJoin: "round", textAlign: "center", textBaseline: "middle" });
    return { ...this.#viewport.projection(), pen, palette: this.#palette };
  }

  #resize() {
    const { clientWidth: width, clientHeight: height } = this.area;
    Object.assign(this.#viewport, { width, height });
    // Past two device pixels to one, a phone would pay in frames for what no eye sees.
    const density = Math.min(devicePixelRatio, 2);
    for (const layer of [this.#cells, this.#overlay]) {
      layer.width = Math.round(width * density);
      layer.height = Math.round(height * density);
    }
    this.#viewport.zoomBy(1);
    this.#paint();
  }

  /**
   * @param {number} factor 0 shows the whole grid
   * @param {import("./gestures.js").Point} [point]
   */
  #zoom(factor, point) {
    this.#viewport.zoomBy(factor, point);
    this.repaint();
  }

  /**
   * Returns the cell under a point, if there is one.
   * @param {import("./gestures.js").Point} point
   */
  #cellAt(point) {
    const place = this.#viewport.placeAt(point);
    const cell = this.#viewport.nearestCell(place);
    return !this.#covered && cell.row === Math.round(place.row) && cell.col === Math.round(place.col) && cell;
  }

  /**
   * A press of any button gives the keys to the cell under it. Beside the grid it gives them
   * to nothing, or they would go to a cursor that does not show.
   * @param {MouseEvent} event
   */
  #aim(event) {
    const cell = this.#cellAt({ x: event.offsetX, y: event.offsetY });
    this.#cursor = cell || this.#cursor;
    if (cell) return;
    event.preventDefault();
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  }

  /**
   * @param {import("./gestures.js").Point} point
   * @param {boolean} shifted
   */
  #tap(point, shifted) {
    const cell = this.#cellAt(point);
    if (!cell) return;
    this.#cursor = cell;
    if (shifted) this.#grid.editor?.inspect?.(this.#viewport.placeAt(point), this.#viewport.cell);
    else this.#grid.editor?.press(cell);
    this.#showCursor(false);
  }

  /**
   * Visits the cells along a line, since a quick hand jumps many between two events.
   * Each shares a side with the one before, so that a stroke makes a corridor. What lies
   * beside the grid, or out of sight, is passed over.
   * @param {import("./gestures.js").Point} from
   * @param {import("./gestures.js").Point} to
   * @param {boolean} first
   */
  #stroke(from, to, first) {
    if (first) this.#stroking = false;
    if (this.#covered) return;
    const { firstRow, lastRow, firstCol, lastCol } = this.#viewport.projection();
    const [start, end] = [from, to].map((point) => {
      const { row, col } = this.#viewport.placeAt(point);
      return { row: Math.round(row), col: Math.round(col) };
    });
    const rows = Math.abs(end.row - start.row);
    const cols = Math.abs(end.col - start.col);
    for (let step = 0; step <= rows + cols; step++) {
      const down = Math.round((step * rows) / Math.max(1, rows + cols));
      const row = start.row + down * Math.sign(end.row - start.row);
      const col = start.col + (step - down) * Math.sign(end.col - start.col);
      if (row < firstRow || row > lastRow || col < firstCol || col > lastCol) continue;
      this.#cursor = { row, col };
      this.#grid.editor?.stroke?.(this.#cursor, !this.#stroking);
      this.#stroking = true;
    }
    if (this.#stroking) this.area.focus({ preventScroll: true });
  }

  /**
   * @param {KeyboardEvent} event
   * @param {Editor} editor
   */
  #keyDown(event, editor) {
    // Some layouts type a backslash with AltGr, which reads as Ctrl and Alt together.
    if (this.#covered || event.metaKey || (event.ctrlKey && !event.altKey)) return;
    const { key } = event;
    const arrow = ARROWS[key];
    if (arrow && !event.altKey) {
      const stride = event.shiftKey ? 10 : 1;
      const { row, col } = this.#cursor;
      this.#cursor = this.#viewport.nearestCell({ row: row + stride * arrow[0], col: col + stride * arrow[1] });
    } else if (key === "Enter" || key === " ") editor.press(this.#cursor);
    else if (key === "+" || key === "=") this.#zoom(ZOOM_STEP);
    else if (key === "-") this.#zoom(1 / ZOOM_STEP);
    else if (!editor.type(this.#cursor, key)) return;
    event.preventDefault();
    this.#viewport.reveal(this.#cursor);
    this.#showCursor(true);
  }

  /** @param {boolean} shows */
  #showCursor(shows) {
    this.#cursorShows = shows;
    if (shows && !this.#covered) setText(this.#spoken, this.#grid.editor?.describe(this.#cursor) ?? "");
    this.repaint();
  }
}
