// The controls that say how a map is read.

import { bindChoice, bindText } from "../document/fields.js";
import { h } from "../dom.js";
import { checkbox, labelled, select } from "../widgets.js";
import { LABELS } from "./text.js";

const FORMATS = ["text", "csv", "json", "tmx", "tmj", "map", "asc", "xsb"];

/**
 * @param {import("../views/walls.js").WallsDoc} doc
 * @param {AbortSignal} page
 */
export function legendControls(doc, page) {
  const field = (/** @type {keyof typeof LABELS} */ key) => {
    const input = h("input", { name: key, spellcheck: "false", autocomplete: "off", autocapitalize: "off" });
    bindText(input, doc, { read: (state) => state[key], write: (value) => ({ [key]: value }) }, page);
    return labelled(LABELS[key], input);
  };
  /** @type {(key: "format" | "margin", values: string[]) => HTMLElement} */
  const choice = (key, values) => {
    const list = select(
      { name: key },
      ["", ...values].map((value) => [value, value || "auto"]),
    );
    bindChoice(list, doc, { key, by: "edit" }, page);
    return labelled(LABELS[key], list);
  };
  /** @type {(key: "diagonal" | "keepBorder", label: string) => HTMLElement} */
  const option = (key, label) => {
    const box = h("input", { name: key });
    const element = checkbox(label, box);
    bindChoice(box, doc, { key, by: "edit" }, page);
    return element;
  };
  return h(
    "fieldset",
    { class: "glyphs" },
    h("legend", { class: "hint" }, "Legend, for a map with glyphs of its own"),
    h("div", { class: "row" }, field("wall"), field("open"), field("solid"), field("floor")),
    h("div", { class: "row" }, field("layer"), field("lines"), field("fillBelow")),
    h("div", { class: "row" }, choice("format", FORMATS), choice("margin", ["outside", "cells"])),
    h("div", { class: "options" }, option("diagonal", "Diagonal steps"), option("keepBorder", "Keep the border")),
  );
}
