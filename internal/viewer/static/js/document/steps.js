// A step of a history holds what it takes to get from one state to its neighbour. Of a
// text it holds only the part that differs, so a click on a huge board costs a few bytes.

/** @typedef {{head: number, tail: number, middle: string}} Splice keeps a head and a tail of these lengths */
/** @typedef {Record<string, Splice | {value: unknown}>} Step */
/** @typedef {Record<string, any>} Values */

/** About what a step takes besides its long texts, in characters. A shorter text is held whole. */
const OVERHEAD = 200;

/**
 * Returns the splice that makes one text of another.
 * @param {string} from
 * @param {string} to
 * @returns {Splice}
 */
export function difference(from, to) {
  const shorter = Math.min(from.length, to.length);
  let head = 0;
  let tail = 0;
  while (head < shorter && from[head] === to[head]) head++;
  while (head + tail < shorter && from[from.length - 1 - tail] === to[to.length - 1 - tail]) tail++;
  // A slice that was not copied would keep the whole of its text in memory.
  return { head, tail, middle: structuredClone(to.slice(head, to.length - tail)) };
}

/**
 * Returns the step that gives a state these values.
 * @param {Values} values
 * @param {Values} state
 * @returns {Step}
 */
export function stepTo(values, state) {
  return Object.fromEntries(
    Object.entries(values).map(([key, value]) => [
      key,
      typeof value === "string" && value.length > OVERHEAD ? difference(state[key], value) : { value },
    ]),
  );
}

/**
 * Returns the values that a step gives a state.
 * @param {Step} step
 * @param {Values} state
 * @returns {Values}
 */
export function valuesOf(step, state) {
  return Object.fromEntries(
    Object.entries(step).map(([key, part]) => [
      key,
      "value" in part
        ? part.value
        : state[key].slice(0, part.head) + part.middle + state[key].slice(state[key].length - part.tail),
    ]),
  );
}

/**
 * Returns as many of the last steps as fit.
 * @param {Step[]} steps
 * @param {number} room in characters
 */
export function lastSteps(steps, room) {
  let left = room;
  const firstTooMany = steps.findLastIndex((step) => {
    left -= Object.values(step).reduce((sum, part) => sum + ("middle" in part ? part.middle.length : 0), OVERHEAD);
    return left < 0;
  });
  return steps.slice(firstTooMany + 1);
}
