// Keeps each page's document. A tab has its own, so that two tabs never disturb each other.
// The browser has one more, from which a new tab starts: the work that was edited last, with
// any other tab's that it displaced in its history.

import { database } from "../database.js";
import { byId, setText } from "../dom.js";
import { browserStore, tabStore } from "../storage.js";
import { NO_FILE } from "../transfer.js";
import { Doc, PAUSE } from "./document.js";
import { lastSteps } from "./steps.js";

/** @typedef {import("./document.js").Work} Work */
/** @typedef {import("./document.js").Saved<any>} Saved */

/** A history of more characters goes straight to the database. A store takes five million in all. */
const STORE_ROOM = 2e6;

/**
 * Names this tab in the database. A duplicate of a tab gets a copy of its store, so the name
 * is there only between two loads of the page.
 */
const TAB = tabStore.get("tab") || String(Math.random());
tabStore.set("tab", "");
addEventListener("pageshow", () => tabStore.set("tab", ""));
addEventListener("pagehide", () => tabStore.set("tab", TAB));

/** @type {Map<string, Doc<any>>} */
const documents = new Map();
/** @type {Map<string, Partial<Saved>>} What was stored for each page when it was first opened. */
const fetched = new Map();
/** @type {Map<string, () => Promise<void>>} The saves that are due, by their page. */
const due = new Map();
/** @type {Set<string>} The pages whose work could not be stored. */
const refused = new Set();
/** Saves go one at a time, and `saving` of them have yet to end. */
let queue = Promise.resolve();
let saving = 0;
let timer = 0;

/**
 * Returns the document that a store holds, or points to in the database.
 * @param {any} stored
 * @returns {Promise<Partial<Saved> | undefined>}
 */
async function whole(stored) {
  return stored.spilled ? database.get(stored.spilled) : stored;
}

/**
 * Fetches a puzzle's stored work, for `documentOf`.
 * @param {string} name
 */
export async function fetchWork(name) {
  if (fetched.has(name)) return;
  const stored = tabStore.get(name) ?? browserStore.get(name) ?? {};
  tabStore.set(name, stored); // so that another tab's later work does not show here
  const saved = await whole(stored);
  if (!saved) setText(byId("unsaved"), `This browser did not give back your work on ${name}.`);
  fetched.set(name, saved ?? {});
}

/**
 * Returns a puzzle's document, which at first holds its example.
 * @template {object} Settings
 * @template {object} OfInput
 * @param {Api.Puzzle} puzzle
 * @param {Settings} settings the page's own part of the state, as it starts out
 * @param {OfInput} ofInput more of it, which belongs to one input and so does not outlive it
 * @returns {Doc<Work & Settings & OfInput>}
 */
export function documentOf({ name, example }, settings, ofInput) {
  const known = documents.get(name);
  if (known) return known;
  const fresh = { ...NO_FILE, ...ofInput };
  const blank = { text: example, arrival: 0, output: "", stale: false, random: {}, ...settings, ...fresh };
  /** @type {(saved?: Partial<Saved>) => Doc<any>} */
  const open = (saved) => new Doc({ past: [], future: [], ...saved, state: { ...blank, ...saved?.state } }, fresh);
  const doc = open(fetched.get(name));
  documents.set(name, doc);
  let { own, edition } = doc;
  const save = async () => {
    const { saved } = doc;
    const latest = browserStore.get(name);
    const overtaken = latest !== undefined && latest.edition !== edition;
    const edited = saved.edition !== edition;
    edition = saved.edition;
    const kept = shelve(name, saved, TAB, overtaken ? [tabStore] : [tabStore, browserStore]);
    if (overtaken && edited) {
      const both = open(await whole(latest));
      both.edit(saved.state);
      await shelve(name, both.saved, "latest", [browserStore]);
    }
    refused[(await kept) ? "delete" : "add"](name);
    const pages = new Intl.ListFormat("en").format(refused);
    setText(byId("unsaved"), pages && `This browser will not store your work on ${pages}, so a reload would lose it.`);
  };
  doc.watch("all", () => {
    if (doc.own === own) return;
    own = doc.own;
    due.set(name, save);
    clearTimeout(timer);
    timer = setTimeout(flush, PAUSE);
  });
  return doc;
}

/**
 * Writes a document to some stores, and resolves to whether the first took it. One that has
 * no room gets its key in the database.
 * @param {string} name
 * @param {Saved} saved
 * @param {string} owner
 * @param {(typeof tabStore)[]} stores
 */
async function shelve(name, saved, owner, stores) {
  const steps = [...saved.past, ...saved.future];
  const light = lastSteps(steps, STORE_ROOM).length === steps.length;
  const full = stores.filter((store) => !(light && store.set(name, saved)));
  const spilled = full.length > 0 && (await database.set([name, owner], saved));
  return !full
    .filter((store) => !(spilled && store.set(name, { spilled, edition: saved.edition })))
    .includes(stores[0]);
}

function flush() {
  for (const save of due.values()) {
    saving++;
    queue = queue.then(save).catch(reportError);
    queue.then(() => saving--);
  }
  due.clear();
}

// A phone may end a hidden tab with no further event.
document.addEventListener("visibilitychange", flush);
addEventListener("pagehide", flush);
// A save that needs only the stores is over by the time that the second listener is called.
addEventListener("beforeunload", flush);
addEventListener("beforeunload", (event) => {
  if (saving > 0 || refused.size > 0) event.preventDefault();
});
