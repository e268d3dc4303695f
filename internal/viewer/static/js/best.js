// Keeps the best answer that any search has found to a problem, since the server keeps
// nothing, and each search starts again from the beginning.

import { database } from "./database.js";

/**
 * @template W
 * @typedef {object} Standing
 * @property {Api.Status} status
 * @property {number | undefined} best unset while there is no answer
 * @property {W} witness what achieves it
 * @property {number} bound
 * @property {Api.StopReason | undefined} [stop] why the server ended the search before a proof
 * @property {number | undefined} [claim] the bound that a live link holds, if the server could not check it
 */

/** A proof that comes sooner is not worth its room, in milliseconds. */
const QUICK = 500;

/** @param {Api.Status} status */
export function isProven(status) {
  return status === "SEARCH_STATUS_OPTIMAL" || status === "SEARCH_STATUS_INFEASIBLE";
}

/**
 * Returns the better answer and the tighter bound of two standings. Those may meet, which is a proof.
 * @template W
 * @param {Standing<W> | undefined} old
 * @param {Standing<W>} next
 * @param {1 | -1} sense 1 if more is better
 * @returns {Standing<W>}
 */
export function merged(old, next, sense) {
  if (!old || isProven(next.status)) return next;
  const better = next.best !== undefined && (old.best === undefined || sense * next.best > sense * old.best);
  const { status, best, witness } = better ? next : old;
  const bound = sense * Math.min(sense * old.bound, sense * next.bound);
  if (best === bound) return { status: "SEARCH_STATUS_OPTIMAL", best, witness, bound };
  return { status, best, witness, bound, stop: next.stop };
}

/**
 * Fetches what is known of a problem, and returns it with a way to keep what is found. An answer
 * is filed under its score and clears only those below, since another tab may have done better.
 * @template W
 * @param {object} problem all that the answer depends on
 * @param {1 | -1} sense 1 if more is better
 */
export async function recordOf(problem, sense) {
  const name = ["best", fingerprint(JSON.stringify(problem))];
  /** @type {Standing<W> | undefined} */
  const known = (await database.getBelow(name, Number.POSITIVE_INFINITY))?.at(-1);
  const began = performance.now();
  /** @param {Standing<W>} standing */
  const keep = (standing) => {
    const score = standing.best === undefined ? Number.NEGATIVE_INFINITY : sense * standing.best;
    const quick = isProven(standing.status) && !known && performance.now() - began < QUICK;
    if (!quick) database.set([...name, score], { ...standing, stop: undefined });
    database.deleteBelow(name, quick ? Number.POSITIVE_INFINITY : score);
  };
  return { known, keep };
}

/**
 * Returns 96 bits that stand for a text. The browser's own digests are closed to a page on plain HTTP.
 * @param {string} text
 */
function fingerprint(text) {
  const lanes = [0x9e3779b1, 0x85ebca77, 0xc2b2ae3d].map((factor) => {
    let sum = text.length;
    for (let i = 0; i < text.length; i++) {
      sum = Math.imul(sum ^ text.charCodeAt(i), factor);
      sum ^= sum >>> 15;
    }
    return sum;
  });
  return lanes.join();
}
