// Between the page's text and its grid. The page itself changes only a contest text of # and .
// alone. Any other map is as its author has it, and only the server can read or change it.

import { call } from "../api.js";
import { ApiError, naming } from "../connect.js";
import { Refusal } from "../tasks.js";

/** What the controls that say how a map is read are called, by their names in a request. */
export const LABELS = {
  wall: "Wall",
  open: "Open",
  solid: "Solid",
  floor: "Dig to",
  format: "Format",
  layer: "Layer",
  lines: "Lines",
  margin: "Margin",
  fillBelow: "Fill below",
};
export const NO_LEGEND = {
  wall: "",
  open: "",
  solid: "",
  floor: "",
  format: "",
  layer: "",
  lines: "",
  margin: "",
  fillBelow: "",
  keepBorder: false,
};
export const LEGEND_KEYS = /** @type {(keyof typeof NO_LEGEND)[]} */ (Object.keys(NO_LEGEND));

/** @typedef {Api.Position & {symbol: string}} Dab a cell that was painted */

/**
 * `dabs` are the cells painted on a map that the server has yet to write into its text.
 * @typedef {typeof NO_LEGEND & {text: string, file: string, diagonal: boolean, dabs: Dab[]}} Source
 */

/**
 * @typedef {object} Walls
 * @property {string[]} rows
 * @property {number} [contestCap] is set if the contest's reader finds this grid in the text
 * @property {{filled: number, parts: string[]}} [map] is set if the server is to write the text
 */

/**
 * @param {Source} source
 * @param {AbortSignal} signal
 * @returns {Promise<{value: Walls, notes?: string[]}>}
 */
export async function read(source, signal) {
  if (LEGEND_KEYS.some((key) => source[key])) return readMap(source, signal);
  let parsed;
  try {
    parsed = await call("JudgeService/ParseText", { puzzle: "walls", text: source.text }, signal);
  } catch (error) {
    if (!(error instanceof ApiError && error.code === "invalid_argument")) throw error;
    return readMap(source, signal).catch((fault) => Promise.reject(error.mayBeMap ? fault : error));
  }
  const { rows, maxBreaks: contestCap } = parsed.cases[0].walls;
  const contest = { value: { rows, contestCap }, notes: parsed.notes ?? [] };
  if (isPlain(source.text, rows)) return contest;
  // Its cells are set apart or indented, which the page would lose and the server keeps. Where
  // dig finds another grid in it, that is the one to show, and the contest has no say.
  return readMap(source, signal).then(
    (map) => (String(map.value.rows) === String(rows) ? { ...map, value: { ...map.value, contestCap } } : map),
    (fault) => (fault instanceof Refusal ? contest : Promise.reject(fault)),
  );
}

/**
 * @param {Source} source
 * @param {AbortSignal} signal
 */
async function readMap(source, signal) {
  const { rows = [], parts = [], filledCount, notes = [] } = await editMap(source, source.dabs, true, signal);
  return { value: { rows, map: { filled: filledCount, parts } }, notes };
}

/**
 * Returns a map's text with some cells written into it.
 * @param {Source} source
 * @param {Dab[]} dabs
 * @param {AbortSignal} signal
 */
export async function writeMap(source, dabs, signal) {
  const { gzipText } = await editMap(source, dabs, false, signal);
  if (!gzipText) return source.text;
  const packed = new Blob([Uint8Array.from(atob(gzipText), (byte) => byte.charCodeAt(0))]);
  const text = await new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).text();
  signal.throwIfAborted();
  return text;
}

/**
 * @param {Source} source
 * @param {Dab[]} dabs of which the last on each cell counts
 * @param {boolean} explain whether the grid is wanted
 * @param {AbortSignal} signal
 */
async function editMap(source, dabs, explain, signal) {
  if (!/^\s*\d{0,9}\s*$/.test(source.fillBelow)) throw new Refusal(`${LABELS.fillBelow}: type a count of cells.`);
  const last = [...new Map(dabs.map((dab) => [`${dab.row} ${dab.col}`, dab])).values()];
  const cells = (/** @type {string} */ wanted) =>
    last.filter(({ symbol }) => symbol === wanted).map(({ row, col }) => ({ row, col }));
  const legend = /** @type {typeof NO_LEGEND} */ (Object.fromEntries(LEGEND_KEYS.map((key) => [key, source[key]])));
  const request = {
    ...legend,
    text: source.text,
    fileName: source.file,
    diagonal: source.diagonal,
    fillBelow: Number(source.fillBelow),
    dig: cells("."),
    fill: cells("#"),
    explain,
    gzip: true,
  };
  return call("WallsService/EditMap", request, signal).catch(source.wall ? naming(LABELS) : askForLegend);
}

/**
 * The server counts the glyphs of a map that lacks a legend, and goes on to advise a program.
 * @param {unknown} error
 */
function askForLegend(error) {
  if (!(error instanceof ApiError) || error.field !== "wall") return naming(LABELS)(error);
  error.message = `${error.message.split(". Name its walls")[0]}. Type its walls in the legend, under Wall.`;
  throw error;
}

/**
 * Returns a contest text with other cells. Its title and its line ends stay, unless its
 * cells are set apart.
 * @param {string} text
 * @param {string[]} rows as the text has them
 * @param {string[]} changed of the same size
 */
export function withRows(text, rows, changed) {
  const end = lineEnd(text);
  const block = rows.join(end);
  const at = text.lastIndexOf(block);
  return at < 0 ? contestText(changed) : text.slice(0, at) + changed.join(end) + text.slice(at + block.length);
}

/** @type {(text: string, rows: string[]) => boolean} Whether a text holds its rows just as they are. */
const isPlain = (text, rows) => text.includes(rows.join(lineEnd(text)));

/** @param {string} text */
function lineEnd(text) {
  return text.includes("\r\n") ? "\r\n" : "\n";
}

/** @param {string[]} rows */
export function contestText(rows) {
  const size = rows.length === rows[0].length ? rows.length : `${rows.length} ${rows[0].length}`;
  return `${size}\n${rows.join("\n")}\n`;
}

/**
 * Returns the text with the breaks dug, as `puzzle dig` does, or is refused as that would be.
 * @param {Source} source
 * @param {Walls} walls
 * @param {Api.Position[]} breaks
 * @param {AbortSignal} signal
 */
export async function dugText(source, { rows, map }, breaks, signal) {
  if (breaks.length === 0 && !map?.filled) return source.text;
  if (map || !isPlain(source.text, rows)) {
    const dabs = breaks.map((cell) => ({ ...cell, symbol: "." }));
    return writeMap(source, dabs, signal);
  }
  const cells = rows.map((row) => [...row]);
  for (const { row, col } of breaks) cells[row - 1][col - 1] = ".";
  const dug = cells.map((row) => row.join(""));
  return withRows(source.text, rows, dug);
}
