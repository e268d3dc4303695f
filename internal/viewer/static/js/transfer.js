// Moves text into and out of the page, by files and by the clipboard.

import { h } from "./dom.js";
import { Latest, Refusal } from "./tasks.js";

/** The largest request that a server takes unless it is told otherwise. */
const MOST_MIB = 16;

/** The bytes with which a file says how it is encoded. */
const MARKS = { "utf-8": "\xef\xbb\xbf", "utf-16le": "\xff\xfe", "utf-16be": "\xfe\xff" };

/**
 * Where a text came from: a file's name, and its encoding if it had a byte order mark.
 * @typedef {{file: string, encoding: string}} Origin
 */
export const NO_FILE = { file: "", encoding: "" };

/**
 * Returns a button that opens a file, and the place for its failures. A file that is
 * dropped on the zone is opened too.
 * @param {string} id
 * @param {HTMLElement} zone
 * @param {(text: string, origin: Origin) => void} opened
 * @param {AbortSignal} page
 */
export function fileOpener(id, zone, opened, page) {
  const task = new Latest(page);
  const open = (/** @type {File[]} */ ...files) =>
    task.run(async (signal) => {
      if (files.length > 1) throw new Refusal(`That is ${files.length} files. Drop one at a time.`);
      const { text, encoding } = await readText(files[0]);
      signal.throwIfAborted();
      opened(text, { file: files[0].name, encoding });
    });
  const onchange = () => {
    if (picker.files?.length) open(...picker.files);
    picker.value = ""; // or the same file could not be opened again
  };
  const picker = h("input", { id, type: "file", hidden: true, onchange });

  const onDrag = (/** @type {DragEvent} */ event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    zone.classList.toggle("dropping", event.type === "dragover" && !event.defaultPrevented);
    if (event.defaultPrevented) return; // a zone within this one has taken it
    event.preventDefault();
    if (event.type === "drop") open(...event.dataTransfer.files);
  };
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    zone.addEventListener(type, onDrag, { signal: page });
  }
  const button = h("button", { type: "button", class: "small", onclick: () => picker.click() }, "Open a file");
  return { button: h("div", {}, button, picker), alert: task.alert };
}

/**
 * Reads UTF-8, or UTF-16 with a byte order mark, which `File.text` would not.
 * @param {File} file
 */
async function readText(file) {
  if (file.size > MOST_MIB * 2 ** 20) throw new Refusal(`${file.name} is larger than ${MOST_MIB} MiB.`);
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Refusal(`${file.name} could not be read as a file.`);
  });
  const start = String.fromCharCode(...new Uint8Array(bytes.slice(0, 3)));
  const encoding = Object.entries(MARKS).find(([, mark]) => start.startsWith(mark))?.[0] ?? "";
  return { text: new TextDecoder(encoding || "utf-8").decode(bytes), encoding };
}

/**
 * @param {string} text
 * @param {string} encoding as an Origin has it
 */
function encoded(text, encoding) {
  const marked = encoding ? `\ufeff${text}` : text;
  if (!encoding.startsWith("utf-16")) return marked;
  const units = new DataView(new ArrayBuffer(2 * marked.length));
  for (let i = 0; i < marked.length; i++) units.setUint16(2 * i, marked.charCodeAt(i), encoding === "utf-16le");
  return units;
}

/**
 * @param {string} text
 * @param {Origin} as
 */
export function download(text, { file, encoding }) {
  const href = URL.createObjectURL(new Blob([encoded(text, encoding)], { type: "application/octet-stream" }));
  h("a", { href, download: file }).click();
  // The download reads it in its own time.
  setTimeout(() => URL.revokeObjectURL(href), 60e3);
}

/**
 * Copies a field's text, and returns a sentence that says how that went.
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 * @param {string} [text] the whole of it, if the field shows only a part
 */
export async function copy(field, text = field.value) {
  try {
    await navigator.clipboard.writeText(text);
    return "Copied.";
  } catch {
    // A page served over plain HTTP has no clipboard, unless it is on this machine.
    field.value = text;
    field.focus();
    field.select();
    return "The browser kept its clipboard closed, so the text is selected for you to copy.";
  }
}
