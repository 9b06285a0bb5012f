// What the page holds, as buzzar/sheets/reader.py defines it, and the names of its parts.

import { gettext } from "../../rooms/text.js";

/**
 * @typedef {Record<string, string>} Fields A row's cells, by their columns' meanings.
 * @typedef {{number: number, cells: string[]}} Row
 * @typedef {{name?: string, rows: Row[]}} Sheet
 * @typedef {{columns: string[], header: number, is_template?: boolean}} Layout
 * @typedef {{name: string, sheets: Sheet[], layouts: Record<number, Layout>, corrections: Record<number, Record<number, Fields>>}} Draft
 *
 * @typedef {Partial<import("../types.js").Question>} Question What has its default value is left out.
 *
 * @typedef {object} Entry
 * @property {number} sheet
 * @property {number} row
 * @property {string} round
 * @property {Question | null} question
 * @property {string | null} problem
 * @property {Fields} fields Empty unless it is, or was, a row to correct.
 * @property {string} field
 * @property {{label: string, value: string}[]} fixes
 *
 * @typedef {{title: string, layouts: (Layout | null)[], entries: Entry[], notes: string[]}} Preview
 */

const MAX_OPTIONS = 6;

/** @type {(index: number) => string} */
export const letter = (index) => (index >= 26 ? letter(Math.floor(index / 26) - 1) : "") + String.fromCharCode(65 + (index % 26));

/** @type {Record<string, string>} */
const FIELD_NAMES = {
  question: gettext("Question"),
  answer: gettext("Right answer"),
  also: gettext("Also accepted"),
  round: gettext("Round"),
  type: gettext("Type"),
  seconds: gettext("Seconds"),
  points: gettext("Points"),
  tolerance: gettext("Tolerance"),
  explanation: gettext("Explanation"),
  media: gettext("Media"),
  number: gettext("Numbering"),
  extra: gettext("Beyond the last column"),
};

/** @type {(stem: string, count: number) => string[]} */
const numbered = (stem, count) => Array.from({ length: count }, (_, index) => `${stem}${index + 1}`);

/** What a host can say that a column means. */
export const MEANINGS = [
  ...["question", "answer", ...numbered("option", MAX_OPTIONS), "round", "type", "seconds", "points"],
  ...["explanation", "media", "also", "tolerance", ...numbered("wrong", MAX_OPTIONS - 1)],
];

/** @param {string} field */
export function fieldName(field) {
  const number = Number(field.at(-1));
  if (field.startsWith("option")) return gettext("Option %(letter)s", { letter: letter(number - 1) });
  return field.startsWith("wrong") ? gettext("Wrong answer %(number)s", { number }) : FIELD_NAMES[field];
}

/** @type {(draft: Draft, entry: Entry) => string} */
export const rowName = ({ sheets }, { sheet, row }) =>
  sheets.length > 1 ? gettext("%(sheet)s, row %(row)s", { sheet: sheets[sheet].name ?? "", row }) : gettext("Row %(row)s", { row });
