// Finds where each case stands in a text of one-line cases, so that the main field can be
// a window on the text itself. Only the server says whether a text is right. In one that it
// takes, no title starts with a digit, and the count or the first case does.

/**
 * @typedef {object} Layout
 * @property {boolean} counted whether the number of cases comes first
 * @property {RegExp} piece matches each case
 */

/** @typedef {{from: number, to: number}} Span */

/**
 * A case that was typed in the field may be empty or have blanks in it, and would not be found
 * again. So the spans of those are kept. Stored work may have one span that is in no list.
 * @typedef {{text: string, place: number, typed: Span[] | Span | null}} Cases
 */

export const LINE = /\S(.*\S)?/g;
export const WORD = /\S+/g;

const FIRST_NUMBER = /^([^\S\r\n]*["'“”‘’＂＇]?[^\S\r\n]*)([\d０-９]\S*)/m;

/** @type {WeakMap<Cases, Span[]>} A state is asked for its cases many times, and may have 100,000. */
const surveys = new WeakMap();

/**
 * Returns the cases' spans, in order.
 * @param {Cases} state
 * @param {Layout} layout
 */
function survey(state, { counted, piece }) {
  const { text, typed } = state;
  const surveyed = surveys.get(state);
  if (surveyed) return surveyed;
  const known = [typed ?? []].flat();
  const rest = known.reduce(
    (left, { from, to }) => left.slice(0, from) + "\n".repeat(to - from) + left.slice(to),
    text,
  );
  const first = FIRST_NUMBER.exec(rest);
  const typedFrom = Math.min(...known.map(({ from }) => from));
  const numberAt = first ? first.index + (counted ? first[0].length : 0) : 0;
  // With no count to go by, what stands above a typed case is a title.
  const start = first || counted || known.length === 0 ? Math.min(numberAt, typedFrom) : typedFrom;
  const spans = Array.from(rest.slice(start).matchAll(piece), ({ index, 0: each }) => ({
    from: start + index,
    to: start + index + each.length,
  }));
  const all = [...spans, ...known].sort((a, b) => a.from - b.from);
  surveys.set(state, all);
  return all;
}

/**
 * Returns the case on show: its place, how many there are, and its span and text.
 * @param {Cases} state
 * @param {Layout} layout
 */
export function caseOnShow(state, layout) {
  const spans = survey(state, layout);
  const count = Math.max(1, spans.length);
  const place = Math.min(state.place, count);
  const { from, to } = spans[place - 1] ?? { from: -1, to: -1 };
  return { from, to, count, place, value: state.text.slice(from, to) };
}

/**
 * Returns the place of each case that the server reads, which passes over an empty one.
 * @param {Cases} state
 * @param {Layout} layout
 */
export function placesRead(state, layout) {
  return survey(state, layout).flatMap(({ from, to }, i) => (state.text.slice(from, to).trim() ? [i + 1] : []));
}

/**
 * Returns the text with the case on show replaced, and all the rest as it was.
 * @param {Cases} state
 * @param {string} value
 * @param {Layout} layout
 * @returns {Cases}
 */
export function withCase(state, value, layout) {
  const { text, typed } = state;
  const { from, to, place } = caseOnShow(state, layout);
  const opening = text.trim() ? `${text.trimEnd()}\n` : preamble(layout);
  const [before, after] = from < 0 ? [opening, "\n"] : [text.slice(0, from), text.slice(to)];
  const grown = value.length - (to - from);
  const others = [typed ?? []].flat().filter((span) => span.from !== from);
  const moved = others.map((span) => (span.from < from ? span : { from: span.from + grown, to: span.to + grown }));
  const own = { from: before.length, to: before.length + value.length };
  return { text: before + value + after, place, typed: [...moved, own] };
}

/**
 * Returns what goes before one case to make it a contest text.
 * @param {Layout} layout
 */
export function preamble({ counted }) {
  return counted ? "1\n" : "";
}
