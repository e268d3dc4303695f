// Makes elements of the Markdown that the statements use: headings, paragraphs, lists,
// tables and blocks of code, with code and emphasis inside a line. All else stays text.

import { h } from "./dom.js";
import { codeBlock } from "./widgets.js";

/** A fenced block, or else the lines up to the next empty one. */
const BLOCK = /^```.*\n([\s\S]*?)^```$|^.+(?:\n.+)*/gm;
const ITEM = /^(?:-|\d+\.) +/m;

/**
 * @param {string} source
 * @param {number} below the level of the heading that the text stands under
 */
export function renderMarkdown(source, below) {
  return Array.from(source.matchAll(BLOCK), ([text, code]) => {
    if (code !== undefined) return codeBlock(code);
    const [, hashes, title] = /^(#+) (.*)$/.exec(text) ?? [];
    if (hashes) return h(/** @type {"h6"} */ (`h${Math.min(6, below + hashes.length)}`), {}, ...inline(title));
    if (text.startsWith("|")) return table(text.split("\n"));
    const [before, ...items] = text.split(ITEM);
    if (before) return h("p", {}, ...inline(text));
    return h(text.startsWith("-") ? "ul" : "ol", {}, ...items.map((item) => h("li", {}, ...inline(item.trim()))));
  });
}

/** @param {string[]} lines the second of which is the rule under the first */
function table([head, , ...body]) {
  /** @type {(line: string, tag: "th" | "td") => HTMLElement} */
  const row = (line, tag) => {
    const cells = line.split("|").slice(1, -1);
    return h("tr", {}, ...cells.map((cell) => h(tag, {}, ...inline(cell.trim()))));
  };
  return h("table", {}, h("thead", {}, row(head, "th")), h("tbody", {}, ...body.map((line) => row(line, "td"))));
}

/**
 * @param {string} text
 * @returns {import("./dom.js").Child[]}
 */
function inline(text) {
  // Splitting at a group puts what it matched at the odd places.
  return text.split(/(`[^`]+`|\*\*[^*]+\*\*)/).map((piece, i) => {
    if (i % 2 === 0) return piece;
    return piece.startsWith("`") ? h("code", {}, piece.slice(1, -1)) : h("strong", {}, ...inline(piece.slice(2, -2)));
  });
}
