// Puts a search's standing in words.

/**
 * @param {import("../cards/search.js").Standing} standing
 * @param {number | undefined} cap the contest's, if the grid is one that it could pose
 */
export function wording({ status, best, bound }, cap) {
  if (status === "SEARCH_STATUS_INFEASIBLE") {
    const detail = `It takes more than ${cap}, so the contest prints -1. Lift the cap to see how many.`;
    return { value: "-1", unit: "over the cap", detail };
  }
  if (best === undefined) {
    const detail = cap ? `Nothing within ${cap} breaks is known, nor that there is no such way.` : "No way is known.";
    return { value: "?", unit: "", detail };
  }
  const proof =
    status === "SEARCH_STATUS_OPTIMAL" ? "No fewer will do." : `The best so far. As few as ${bound} may do.`;
  const contest = cap !== undefined && bound > cap ? ` The contest allows ${cap}, so it prints -1.` : "";
  return { value: String(best), unit: best === 1 ? "wall to break" : "walls to break", detail: proof + contest };
}
