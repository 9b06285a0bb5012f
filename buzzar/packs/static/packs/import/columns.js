// Lets the host say what each column means.

import { byId, el } from "../../rooms/dom.js";
import { gettext, pgettext, truncate } from "../../rooms/text.js";
import { fieldName, letter, MEANINGS } from "./draft.js";

/** @import { Draft, Layout, Preview, Sheet } from "./draft.js" */

const SAMPLE_ROWS = 3;
const SAMPLE_LENGTH = 40;
const HEADER_CHOICES = 15;
const REPEATABLE = ["", "also", "media", "number"];

/**
 * @param {Draft} draft
 * @param {Preview} preview
 * @param {(sheet: number, layout: Layout) => void} onPick
 */
export function showColumns(draft, preview, onPick) {
  const pickers = draft.sheets.map((sheet, index) => {
    const layout = draft.layouts[index] ?? preview.layouts[index] ?? { columns: [], header: 0 };
    const legend = el("legend", { className: draft.sheets.length > 1 ? "" : "visually-hidden" }, sheet.name || draft.name);
    return el("fieldset", {}, legend, picker(sheet, layout, (picked) => onPick(index, picked)));
  });
  byId("column-pickers").replaceChildren(...pickers);
  byId("columns", HTMLDetailsElement).open = !preview.layouts.some(Boolean);
}

/** @type {(sheet: Sheet, layout: Layout, onPick: (layout: Layout) => void) => HTMLElement} */
function picker({ rows }, layout, onPick) {
  const width = rows.reduce((most, row) => Math.max(most, row.cells.length), 0);
  const selects = Array.from({ length: width }, (_, column) => meaningSelect(layout.columns[column] ?? ""));
  const header = el("select", {}, new Option(pgettext("header row", "None"), "0"));
  for (const { number, cells } of rows.filter((row, index) => index < HEADER_CHOICES || row.number === layout.header)) {
    const text = truncate(cells.filter(Boolean).join(", "), SAMPLE_LENGTH);
    header.add(new Option(gettext("Row %(number)s: %(text)s", { number, text }), String(number)));
  }
  // A template's questions may start below an empty row.
  header.value = String(rows.filter((row) => row.number <= layout.header).at(-1)?.number ?? 0);

  const columns = selects.map((select, column) => {
    const cells = rows.filter((row) => row.number >= layout.header).map((row) => row.cells[column]);
    const samples = cells.filter(Boolean).slice(0, SAMPLE_ROWS);
    const sample = el("span", { className: "help" }, samples.map((cell) => truncate(cell, SAMPLE_LENGTH)).join(" · "));
    const name = el("strong", {}, gettext("Column %(letter)s", { letter: letter(column) }));
    return samples.length > 0 && el("div", { className: "field" }, el("label", { className: "field" }, name, select), sample);
  });
  const headerField = el("label", { className: "field" }, el("strong", {}, gettext("Header row")), header);
  const grid = el("div", { className: "cell-grid" }, headerField, ...columns);
  grid.addEventListener("change", ({ target }) => {
    const { value } = /** @type {HTMLSelectElement} */ (target);
    for (const other of selects) if (other !== target && other.value === value && !REPEATABLE.includes(value)) other.value = "";
    onPick({ ...layout, columns: selects.map((select) => select.value), header: Number(header.value) });
  });
  return grid;
}

/** @param {string} meaning */
function meaningSelect(meaning) {
  const meanings = [...new Set([...MEANINGS, meaning])].filter(Boolean);
  const options = meanings.map((each) => new Option(fieldName(each), each, false, each === meaning));
  return el("select", {}, new Option(gettext("Not used"), ""), ...options);
}
