// Judges what a learner's own program printed for the input on show.

import { call } from "../api.js";
import { ApiError } from "../connect.js";
import { bindText } from "../document/fields.js";
import { counted, h } from "../dom.js";
import { Latest, Refusal } from "../tasks.js";
import { fileOpener } from "../transfer.js";
import { badge, card, codeArea, showBadge } from "../widgets.js";

/** @type {Record<string, string | undefined>} */
const VERDICTS = { VERDICT_ACCEPTED: "Accepted", VERDICT_UNDECIDED: "Undecided" };

/**
 * @param {Api.Puzzle} puzzle
 * @param {import("../document/document.js").Doc<import("../document/document.js").Work>} doc
 * @param {((wrongCases: number[]) => void) | undefined} showNext goes to the next of these, on a page of many cases
 * @param {AbortSignal} page
 */
export function checkCard(puzzle, doc, showNext, page) {
  const task = new Latest(page);
  const field = codeArea({ id: "mine", rows: 4, "aria-label": "Your program's output" });
  const verdict = badge("check-verdict");
  const findings = h("div", { id: "findings", class: "findings", role: "status" });
  const hint = h("p", { class: "hint" }, "Paste what it prints for the input above. The contest's rules judge it.");
  const element = card("Check your program", hint, field);
  const opener = fileOpener("mine-file", element, (output) => doc.edit({ output }), page);
  element.querySelector("header")?.append(opener.button);
  element.append(opener.alert, verdict, task.alert, findings);
  bindText(field, doc, { read: ({ output }) => output, write: (output) => ({ output }) }, page);

  /** @param {import("../document/document.js").Work} state */
  const judge = ({ text, output }) =>
    task.run(async (signal) => {
      findings.replaceChildren();
      showBadge(verdict, output && "Waiting");
      if (!output) return;
      await doc.atRest(signal);
      try {
        const reply = await call("JudgeService/CheckOutput", { puzzle: puzzle.name, input: text, output }, signal);
        showBadge(verdict, VERDICTS[reply.verdict] ?? "Wrong");
        findings.replaceChildren(...explain(reply, showNext));
      } catch (error) {
        signal.throwIfAborted();
        showBadge(verdict, "");
        if (!(error instanceof ApiError) || error.field !== "input") throw error;
        throw new Refusal("There is nothing to judge it by, since the input is not the contest's text.");
      }
    });
  doc.follow(["text", "output"], judge, page);
  return element;
}

/**
 * @param {Api.Reply<"JudgeService/CheckOutput">} reply
 * @param {((wrongCases: number[]) => void) | undefined} showNext
 */
function explain(reply, showNext) {
  const { message, caseCount, wrongCases = [], caseNumber, likelyCause, workingText, leftOut = [] } = reply;
  const nodes = /** @type {HTMLElement[]} */ ([h("p", {}, message)]);
  if (wrongCases.length > 0 && caseCount > 1) {
    const title = `Wrong in ${wrongCases.length.toLocaleString("en")} of ${counted(caseCount, "case")}`;
    nodes.push(h("h3", {}, title), h("p", { id: "wrong-cases", tabindex: 0 }, ranges(wrongCases)));
    const onclick = () => showNext?.(wrongCases);
    nodes.push(h("button", { id: "next-wrong", type: "button", class: "small", onclick }, "Show the next wrong case"));
  }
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
  if (workingText) {
    const title = caseCount > 1 ? `The working of case ${caseNumber}` : "The working";
    nodes.push(h("h3", {}, title), h("pre", { id: "check-working", tabindex: 0 }, workingText));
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
