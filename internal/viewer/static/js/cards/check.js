// Judges what a learner's own program printed for the input on show.

import { call } from "../api.js";
import { ApiError } from "../connect.js";
import { bindText } from "../document/fields.js";
import { counted, h, setText } from "../dom.js";
import { Latest, Refusal } from "../tasks.js";
import { fileOpener } from "../transfer.js";
import { badge, card, codeArea, codeBlock, showBadge } from "../widgets.js";

/** @type {Record<string, string | undefined>} */
const VERDICTS = { VERDICT_ACCEPTED: "Accepted", VERDICT_UNDECIDED: "Undecided" };

/**
 * What a page of many cases lets the check do. Cases go by the server's numbers.
 * @typedef {object} Cases
 * @property {() => number} shown
 * @property {(number: number) => void} show
 * @property {(stepped: () => void) => void} watch
 * @property {HTMLElement} note stands by the case on show
 */

/**
 * @param {Api.Puzzle} puzzle
 * @param {import("../document/document.js").Doc<import("../document/document.js").Work>} doc
 * @param {Cases | undefined} cases
 * @param {AbortSignal} page
 */
export function checkCard(puzzle, doc, cases, page) {
  const task = new Latest(page);
  const quoting = new Latest(page);
  /** @type {number[]} */
  let wrong = [];
  const field = codeArea({ id: "mine", rows: 4, "aria-label": "Your program's output" });
  const verdict = badge("check-verdict");
  const findings = h("div", { id: "findings", class: "findings", role: "status" });
  const hint = h("p", { class: "hint" }, "Paste what it prints for the input above. The contest's rules judge it.");
  const element = card("Check your program", hint, field);
  /** @type {(output: string, run?: symbol) => void} */
  const write = (output, run) => doc.edit({ output, stale: false }, run);
  const recheck = h(
    "button",
    { type: "button", class: "link", onclick: () => write(doc.state.output) },
    "Check it anyway",
  );
  const outdated = h(
    "p",
    { id: "outdated", class: "hint" },
    "The input has changed since you gave this output. ",
    recheck,
  );
  const opener = fileOpener("mine-file", element, (output) => write(output), page);
  element.querySelector("header")?.append(opener.button);
  element.append(opener.task.alert, outdated, verdict, task.alert, quoting.alert, findings);
  bindText(field, doc, { read: ({ output }) => output, write }, page);
  // The next input's output takes the place of the last one's, and is not added to it.
  field.addEventListener("paste", () => doc.state.stale && field.select());

  /** @type {(more: {caseNumber?: number, verdictOnly?: true}, signal: AbortSignal) => Promise<Api.Judgement>} */
  const ask = (more, signal) => {
    const { text: input, output } = doc.state;
    return call("JudgeService/CheckOutput", { puzzle: puzzle.name, input, output, ...more }, signal);
  };
  const quote = () =>
    cases &&
    quoting.run(async (signal) => {
      setText(cases.note, "");
      if (wrong.length === 0 || !wrong.includes(cases.shown())) return;
      const { given, expected } = await ask({ caseNumber: cases.shown(), verdictOnly: true }, signal);
      const printed = given ? `“${given}”` : "nothing";
      setText(cases.note, `Your program printed ${printed} for this case, and should print “${expected}”.`);
    });
  const showNext = () => {
    const shown = cases?.shown() ?? 0;
    cases?.show(wrong.find((number) => number > shown) ?? wrong[0]);
  };

  /** @param {import("../document/document.js").Work} state */
  const judge = ({ output, stale }) =>
    task.run(async (signal) => {
      wrong = [];
      quote();
      findings.replaceChildren();
      outdated.hidden = !(output && stale);
      showBadge(verdict, output && !stale ? "Waiting" : "");
      if (!output || stale) return;
      await doc.atRest(signal);
      try {
        const reply = await ask({}, signal);
        showBadge(verdict, VERDICTS[reply.verdict] ?? "Wrong");
        findings.replaceChildren(...explain(reply, showNext));
        wrong = reply.wrongCases ?? [];
        quote();
      } catch (error) {
        signal.throwIfAborted();
        showBadge(verdict, "");
        if (!(error instanceof ApiError) || error.field !== "input") throw error;
        throw new Refusal("There is nothing to judge it by, since the input is not the contest's text.");
      }
    });
  doc.follow(["text", "output", "stale"], judge, page);
  cases?.watch(quote);
  return element;
}

/**
 * @param {Api.Judgement} reply
 * @param {() => void} onclick shows the next wrong case
 */
function explain(reply, onclick) {
  const { message, caseCount, wrongCases = [], caseNumber, likelyCause, workingText, leftOut = [] } = reply;
  const nodes = /** @type {HTMLElement[]} */ ([h("p", {}, message)]);
  if (wrongCases.length > 0 && caseCount > 1) {
    const title = `Wrong in ${wrongCases.length.toLocaleString("en")} of ${counted(caseCount, "case")}`;
    nodes.push(h("h3", {}, title), h("p", { id: "wrong-cases", tabindex: 0 }, ranges(wrongCases)));
    nodes.push(h("button", { id: "next-wrong", type: "button", class: "small", onclick }, "Show the next wrong case"));
  }
  if (wrongCases.length === 0 && !VERDICTS[reply.verdict])
    nodes.push(h("p", {}, "Apart from that, every answer is right."));
  if (likelyCause) nodes.push(h("h3", {}, "Likely cause"), h("p", { id: "cause" }, likelyCause));
  if (leftOut.includes("likely_cause")) {
    nodes.push(
      h("p", { id: "untried", class: "hint" }, "A likely cause was not looked for in full. Try a smaller input."),
    );
  } else if (!likelyCause && reply.verdict === "VERDICT_WRONG_ANSWER") {
    const advice =
      "This output does not tell the cause. To look for the line at fault, run puzzle stress on the program.";
    nodes.push(h("p", { id: "no-cause", class: "hint" }, advice));
  }
  if (leftOut.includes("working_text")) nodes.push(h("p", { class: "hint" }, "The working is too long to show."));
  if (workingText && (wrongCases.includes(caseNumber ?? 0) || VERDICTS[reply.verdict])) {
    const title = caseCount > 1 ? `The working of case ${caseNumber}` : "The working";
    nodes.push(h("h3", {}, title), Object.assign(codeBlock(workingText), { id: "check-working" }));
  }
  return nodes;
}

/**
 * Writes "2, 5–9, 12".
 * @param {number[]} numbers in ascending order
 */
function ranges(numbers) {
  return numbers
    .map((number, i) => {
      const [follows, followed] = [numbers[i - 1] === number - 1, numbers[i + 1] === number + 1];
      if (follows) return followed ? "" : `–${number}`;
      return i > 0 ? `, ${number}` : String(number);
    })
    .join("");
}
