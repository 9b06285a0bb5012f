// How a prepared question's options and answers look and read, on every screen.

import { gettext, pgettext } from "../rooms/text.js";

/**
 * @typedef {"choice" | "true_false" | "text" | "number" | "order" | "buzzer" | "poll" | "bluff"} Kind
 *
 * @typedef {object} Prepared buzzar/pack_screens.py builds it, and the next two.
 * @property {Kind} kind
 * @property {string[]} options
 * @property {boolean} needsAll
 * @property {boolean} closest
 * @property {number} points
 * @property {boolean} speedBonus
 * @property {string} picture
 * @property {boolean} marked
 *
 * @typedef {object} Solution
 * @property {string[]} answers
 * @property {number[]} right
 * @property {string} tolerance
 * @property {string} explanation
 * @property {number[]} votes
 * @property {number} answered
 * @property {number} rightCount
 * @property {import("./bluffs.js").Bluffs | null} bluffs
 *
 * @typedef {object} PackSummary
 * @property {string} title
 * @property {string} section
 * @property {number | null} number
 * @property {number} total
 * @property {boolean} autopilot
 * @property {boolean} paused
 * @property {boolean} hasHost
 * @property {number | null} due On the server's clock, in milliseconds.
 */

const SVG = "http://www.w3.org/2000/svg";
const STORED_NUMBER = /^(-?)(\d*)(?:\.(\d*))?$/;
// Up to here a number may be a year, which nobody groups.
const UNGROUPED_DIGITS = 4;

// Each is drawn in a square of 24.
const SHAPES = [
  { name: () => gettext("Star"), path: "M12 1.5l3.2 7 7.6.9-5.6 5.2 1.5 7.5L12 18.3l-6.7 3.8 1.5-7.5-5.6-5.2 7.6-.9z" },
  { name: () => pgettext("shape", "Drop"), path: "M12 1c4 5 8 9.5 8 14a8 8 0 0 1-16 0c0-4.5 4-9 8-14z" },
  { name: () => gettext("Heart"), path: "M12 22C5 16.5 1.5 13 1.5 8.5A5.6 5.6 0 0 1 12 6a5.6 5.6 0 0 1 10.5 2.5C22.5 13 19 16.5 12 22z" },
  { name: () => gettext("Lightning"), path: "M15 .5L3.5 14h7L9 23.5 20.5 10h-7z" },
  { name: () => gettext("Moon"), path: "M11 1.5A10.5 10.5 0 1 0 22.3 14.5 8.7 8.7 0 0 1 11 1.5z" },
  { name: () => gettext("Crown"), path: "M1 5l6 5.5L12 3l5 7.5L23 5l-2.5 15.5h-17z" },
  { name: () => gettext("Leaf"), path: "M22 2C9 2 3 7 3 14c0 2 .6 3.6 1.6 4.8L1.5 22l1 1 3.2-3.2C7 20.6 8.4 21 10 21c7 0 12-6 12-19z" },
  { name: () => gettext("Cloud"), path: "M6 20a5.5 5.5 0 0 1-.8-10.9A7 7 0 0 1 18.8 10 5 5 0 0 1 18.5 20z" },
  { name: () => gettext("House"), path: "M12 1.5L23.5 12H20v10h-5.5v-7h-5v7H4V12H.5z" },
];

/** Sets `--option`, `--option-edge` and `--on-option`: see options.css. @param {number} index */
export const optionClass = (index) => `option-${index + 1}`;

/** For screen readers. @param {number} index */
export const shapeName = (index) => SHAPES[index].name();

/** In the colour of the text around it. @param {number} index */
export function optionShape(index) {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("class", "option-shape");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", SHAPES[index].path);
  return svg;
}

/**
 * Keeps every digit, which a float would not.
 * @param {string} stored Such as "-12345.5". Any other text stays as it is.
 */
export function formatNumber(stored, locale = navigator.language) {
  const [, sign, whole, fraction] = STORED_NUMBER.exec(stored) ?? [];
  if (!whole && !fraction) return stored;
  const format = new Intl.NumberFormat(locale, { numberingSystem: "latn", useGrouping: whole.length > UNGROUPED_DIGITS });
  const decimalSign = format.formatToParts(0.5).find((part) => part.type === "decimal")?.value;
  return `${sign && "−"}${format.format(BigInt(whole))}${fraction ? decimalSign + fraction : ""}`;
}

/**
 * Words an option, or an answer as the server sends it.
 * @param {Kind | undefined} kind None for a question that was typed live.
 * @param {string} text
 */
export function answerText(kind, text) {
  if (kind === "true_false") return text === "true" ? gettext("True") : gettext("False");
  if (kind === "bluff") return text || gettext("Removed");
  return kind === "number" ? formatNumber(text) : text;
}

/**
 * The right answer on one line. Of a typed answer's spellings, it gives the first.
 * @param {Pick<Prepared, "kind" | "needsAll">} prepared
 * @param {{answers: string[], tolerance?: string}} solution
 */
export function solutionText({ kind, needsAll }, { answers, tolerance = "" }) {
  const texts = answers.map((each) => answerText(kind, each));
  if (kind === "order") return texts.join(" → ");
  if (kind === "choice") return texts.join(needsAll ? " + " : " / ");
  const margin = Number(tolerance) ? ` ± ${formatNumber(tolerance.replace("-", ""))}` : "";
  return (texts[0] ?? "") + margin;
}
