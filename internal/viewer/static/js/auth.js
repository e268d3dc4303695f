// Asks for the server's bearer token, and keeps it for as long as the tab lives. It
// travels only in the Authorization header, so no link or history entry holds it.

import { embedded, h } from "./dom.js";
import { tabStore } from "./storage.js";
import { labelled } from "./widgets.js";

/** What may come before a token that is copied from a message or a command. */
const LEAD = /^\s*(authorization:\s*)?bearer\s+/i;

/** @type {string} A page that embeds this one gets nothing by its visitor's token. */
let token = embedded ? "" : (tabStore.get("token") ?? "");
/**
 * The open dialog's outcome, which all the calls that were refused wait for.
 * @type {Promise<boolean> | undefined}
 */
let asking;

export function bearerToken() {
  return token;
}

/**
 * Resolves to whether there is another token to try.
 * @param {string} refused
 */
export async function askForToken(refused) {
  if (token !== refused) return true;
  asking ??= showDialog(refused !== "").finally(() => {
    asking = undefined;
  });
  return asking;
}

/**
 * @param {boolean} again
 * @returns {Promise<boolean>}
 */
function showDialog(again) {
  const entered = () => input.value.replace(LEAD, "").trim();
  // A header can carry nothing but printable ASCII.
  const oninput = () =>
    input.setCustomValidity(/^[!-~]+$/.test(entered()) ? "" : "A token is one word of ASCII characters.");
  const input = h("input", { id: "token", type: "password", autocomplete: "off", required: true, oninput });
  const form = h(
    "form",
    { method: "dialog" },
    h("h2", { id: "token-title" }, "This server needs a token"),
    h(
      "p",
      { class: "hint" },
      "Its operator can give you one. It is kept for this tab only, and is no part of any link.",
    ),
    labelled("Bearer token", input),
    h("p", { class: "error", role: "alert" }, again ? "The server refused that token." : ""),
    h("button", { class: "primary", value: "entered" }, "Continue"),
  );
  const dialog = h("dialog", { class: "card", tabindex: -1, "aria-labelledby": "token-title" }, form);
  document.body.append(dialog);
  // Over a page that is in use it leaves the focus alone, or it would take the keys meant for that.
  if (document.querySelector(".stage")) Object.assign(dialog, { open: true, role: "alertdialog" });
  else dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      const given = dialog.returnValue === "entered";
      if (given) {
        token = entered();
        tabStore.set("token", token);
      }
      dialog.remove();
      resolve(given);
    });
  });
}
