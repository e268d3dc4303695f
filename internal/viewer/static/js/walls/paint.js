// Paints a grid of walls: its regions, and the walls that the search would break.

import { addCross, addTile, eachVisible, paintAsPixels } from "../grid/cells.js";
import { TINTS } from "../theme.js";

/** @typedef {import("../grid/surface.js").Canvas} Canvas */

/** The least sides of a cell, in CSS pixels, at which it has room for each thing. */
const ROOM_FOR = { tiles: 9, detail: 26 };

/**
 * An open cell whose region the server has yet to name is left plain.
 * @param {Canvas} canvas
 * @param {string[]} rows
 * @param {(cell: Api.Position) => number} regionAt
 */
export function paintGrid(canvas, rows, regionAt) {
  const { pen, palette, x, y, cell } = canvas;
  const colours = [palette.wall, palette.solid, palette.board, ...palette.tints];
  /** @type {(row: number, col: number) => number} */
  const colourAt = (row, col) => {
    const symbol = rows[row - 1][col - 1];
    if (symbol !== ".") return symbol === "#" ? 0 : 1;
    const region = regionAt({ row, col });
    return region ? 3 + (region % TINTS) : 2;
  };
  if (cell < ROOM_FOR.tiles) {
    paintAsPixels(canvas, colours, colourAt);
    return;
  }
  pen.font = `600 ${Math.min(cell * 0.34, 26)}px ${palette.font}`;
  eachVisible(canvas, (row, col) => {
    const colour = colourAt(row, col);
    pen.fillStyle = colours[colour];
    pen.beginPath();
    addTile(canvas, row, col, 0.92);
    pen.fill();
    if (cell < ROOM_FOR.detail) return;
    pen.fillStyle = palette.card;
    if (colour === 0) paintMortar(canvas, row, col);
    if (colour > 2) pen.fillText(String(regionAt({ row, col })), x(col), y(row) + 1);
  });
}

/**
 * Makes three courses of bricks out of a wall's tile.
 * @param {Canvas} canvas
 * @param {number} row
 * @param {number} col
 */
function paintMortar({ pen, x, y, cell }, row, col) {
  const course = cell / 3;
  const joint = Math.max(1, cell / 50);
  const top = y(row - 0.5);
  for (const line of [1, 2]) pen.fillRect(x(col - 0.5), top + line * course, cell, joint);
  for (const line of [0, 2]) pen.fillRect(x(col), top + line * course, joint, course);
  for (const shift of [-0.25, 0.25]) pen.fillRect(x(col + shift), top + course, joint, course);
}

/**
 * Breaks have the ink's colour, which no region has, and are never too small to see.
 * @param {Canvas} canvas
 * @param {Api.Position[]} breaks
 */
export function paintBreaks(canvas, breaks) {
  const { pen, palette, x, y, cell, firstRow, lastRow, firstCol, lastCol } = canvas;
  const side = Math.max(cell, breaks.length < 2000 ? 3 : 1);
  Object.assign(pen, { fillStyle: palette.ink, strokeStyle: palette.card, lineWidth: Math.max(1.25, cell * 0.07) });
  for (const { row, col } of breaks) {
    if (row < firstRow || row > lastRow || col < firstCol || col > lastCol) continue;
    if (cell < ROOM_FOR.tiles) {
      pen.fillRect(x(col) - side / 2, y(row) - side / 2, side, side);
      continue;
    }
    pen.beginPath();
    addTile(canvas, row, col, 0.92);
    pen.fill();
    pen.beginPath();
    addCross(canvas, { row, col }, cell * 0.17);
    pen.stroke();
  }
}

/**
 * Rings the first cell of each part of a map that is cut apart, which is how a refusal names it.
 * @param {Canvas} canvas
 * @param {string[]} parts rows in which each open cell has its part's mark
 */
export function paintParts({ pen, palette, x, y, cell }, parts) {
  for (const mark of "123456789") {
    const row = parts.findIndex((marks) => marks.includes(mark));
    if (row < 0) return;
    pen.beginPath();
    pen.arc(x(parts[row].indexOf(mark) + 1), y(row + 1), Math.max(7, cell * 0.4), 0, 2 * Math.PI);
    Object.assign(pen, { strokeStyle: palette.card, lineWidth: 6 }).stroke();
    Object.assign(pen, { strokeStyle: palette.bad, lineWidth: 3 }).stroke();
  }
}
