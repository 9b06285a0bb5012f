// A question's options on the big screen, and at the reveal which were right and how the room voted.

import { el } from "../rooms/dom.js";
import { formatPercent, gettext } from "../rooms/text.js";
import { bluffStory } from "./bluffs.js";
import { answerText, optionClass, optionShape } from "./options.js";

/** @import {Prepared, Solution} from "./options.js" */

// Options of up to this many characters fit three in a row.
const SHORT_OPTION = 14;

/**
 * @param {Prepared} prepared
 * @param {Solution | null} solution
 * @param {number[] | null} [soFar] The options that a Bluff question's reveal has come to.
 */
export function optionTiles(prepared, solution, soFar = null) {
  const { kind, options } = prepared;
  const isOrdered = kind === "order" && solution;
  const indexes = isOrdered ? solution.right : [...options.keys()];
  const list = el("ol", { id: "options", className: "tiles" }, ...indexes.map((index) => tile(index, prepared, solution, soFar)));
  list.dataset.kind = kind;
  // A poll's bars need the width.
  const areShort = kind !== "poll" && options.every((option) => option.length <= SHORT_OPTION);
  const columns = options.length === 3 ? (areShort ? 3 : 1) : (areShort && options.length > 4) || options.length > 6 ? 3 : 2;
  list.style.setProperty("--columns", String(isOrdered && options.length <= 4 ? 1 : columns));
  return list;
}

/**
 * @param {number} index
 * @param {Prepared} prepared
 * @param {Solution | null} solution
 * @param {number[] | null} soFar
 */
function tile(index, { kind, options }, solution, soFar) {
  const text = el("span", { className: "tile-text", dir: "auto" }, answerText(kind, options[index]));
  const item = el("li", { className: `tile ${optionClass(index)}` }, optionShape(index), text);
  if (kind === "bluff" && !options[index]) {
    item.classList.add("is-dimmed");
    return item;
  }
  if (!solution) return item;
  if (solution.bluffs) {
    const [isTrue, isWaiting] = [solution.right.includes(index), soFar && !soFar.includes(index)];
    item.classList.add(isWaiting ? "is-waiting" : isTrue ? "is-answer" : "is-dimmed");
    item.classList.toggle("is-latest", soFar ? soFar.at(-1) === index : isTrue);
    item.append(bluffStory(solution, index));
    return item;
  }
  if (kind === "order") {
    item.prepend(el("b", { className: "tile-badge" }, String(solution.right.indexOf(index) + 1)));
    return item;
  }
  const [votes, isRight] = [solution.votes[index], solution.right.includes(index)];
  const isFavourite = kind === "poll" && votes === Math.max(...solution.votes);
  item.classList.toggle("is-dimmed", !isRight && !isFavourite);
  if (isRight) {
    item.classList.add("is-answer");
    item.append(el("b", { className: "tile-badge" }, "✓", el("span", { className: "visually-hidden" }, gettext("Right"))));
  }
  if (solution.answered) {
    const share = votes / solution.answered;
    const count = kind === "poll" ? `${votes} · ${formatPercent(share)}` : String(votes);
    const bar = el("span", { className: "tile-bar" });
    bar.style.setProperty("--share", String(share));
    item.append(el("span", { className: "tile-votes" }, bar, el("b", {}, count)));
  }
  return item;
}
