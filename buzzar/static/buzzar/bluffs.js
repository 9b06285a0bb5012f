// What the pages share of a Bluff question: its two phases, and the reveal in steps.

import { el } from "../rooms/dom.js";
import { gettext } from "../rooms/text.js";
import { signed, someNames } from "./parts.js";

/**
 * @import {Prepared, Solution} from "./options.js"
 *
 * @typedef {object} BluffOption
 * @property {string[]} authors The first few. The truth and a decoy have none.
 * @property {number} authorCount
 * @property {string[]} pickers The first few.
 * @property {number} points What each author earns.
 *
 * @typedef {{options: BluffOption[], revealedAt: number, stepSeconds: number}} Bluffs buzzar/bluff_screens.py builds it.
 * @typedef {{written: boolean, removed: boolean, option: number | null, points: number}} OwnBluff
 */

/** @param {Prepared | null} prepared */
export const isWritingBluffs = (prepared) => prepared?.kind === "bluff" && !prepared.options.length;

/**
 * The false options that were picked, the most successful last. Each is a step of the reveal.
 * @param {Solution} solution
 */
export function revealOrder({ votes, right }) {
  const picked = [...votes.keys()].filter((index) => votes[index] && !right.includes(index));
  return picked.sort((one, other) => votes[one] - votes[other]);
}

/**
 * The options that the reveal has come to, by the server's clock, so that all screens keep in step.
 * @param {Solution | null} solution
 * @param {{secondsUntil(moment: number): number | null}} client
 * @returns {number[] | null} Null once it has come to the truth, and for any other type of question.
 */
export function revealedSoFar(solution, client) {
  if (!solution?.bluffs) return null;
  const [{ revealedAt, stepSeconds }, order] = [solution.bluffs, revealOrder(solution)];
  const left = client.secondsUntil(revealedAt + order.length * stepSeconds * 1000);
  return left ? order.slice(0, Math.max(1, order.length + 1 - Math.ceil(left / stepSeconds))) : null;
}

/**
 * Calls `render` at each step of a reveal, which no message announces.
 * @param {{view: {solution?: Solution | null}, secondsUntil(moment: number): number | null}} client
 * @param {() => void} render
 */
export function renderEachStep(client, render) {
  let shown = "null";
  setInterval(() => {
    const before = shown;
    shown = String(revealedSoFar(client.view.solution ?? null, client));
    if (shown !== before) render();
  }, 100);
}

/**
 * Who wrote an option, and who picked it.
 * @param {Solution} solution
 * @param {number} index
 */
export function bluffStory({ bluffs, right, votes }, index) {
  const { authors = [], authorCount = 0, pickers = [], points = 0 } = bluffs?.options[index] ?? {};
  const [isTrue, names] = [right.includes(index), someNames(pickers, votes[index])];
  let source = authorCount ? gettext("Bluff by %(names)s", { names: someNames(authors, authorCount) }) : gettext("The quiz’s own bluff");
  let outcome = votes[index] ? gettext("Fooled: %(names)s", { names }) : "";
  if (isTrue) {
    source = `✓ ${gettext("The truth")}`;
    outcome = votes[index] ? gettext("Found by: %(names)s", { names }) : "";
  }
  return el(
    "span",
    { className: "bluff-story" },
    el("b", {}, source, points > 0 && " ", points > 0 && el("span", { className: "bluff-points" }, signed(points))),
    " ",
    outcome && el("span", {}, outcome),
  );
}
