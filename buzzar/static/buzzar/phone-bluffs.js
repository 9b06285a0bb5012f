// A Bluff question on a phone: what its owner is told, and the reveal, which needs no projector.

import { el, show } from "../rooms/dom.js";
import { gettext, ngettext } from "../rooms/text.js";
import { bluffStory, isWritingBluffs, revealOrder } from "./bluffs.js";
import { showRows, signed, someNames } from "./parts.js";

/**
 * @import {Prepared, Solution} from "./options.js"
 * @import {PhoneView} from "./phone.js"
 * @import {Status} from "./status.js"
 */

/**
 * @param {Prepared} prepared
 * @param {PhoneView} view
 * @param {boolean} isRevealing The reveal has not come to the truth yet.
 * @returns {Status}
 */
export function bluffStatus(prepared, view, isRevealing) {
  const { round, you, solution } = view;
  if (isWritingBluffs(prepared)) return writingStatus(view);
  const yours = you.answer ? gettext("You picked: %(answer)s", { answer: you.answer }) : gettext("You picked none this time.");
  if (isRevealing) return { title: gettext("Who fell for what?"), detail: yours, tone: "sent" };
  if (solution) return outcomeStatus(solution, view);
  if (!round.open) return { title: gettext("Answers are closed"), detail: yours };
  if (you.answer) return { title: gettext("Answer received"), detail: you.answer, tone: "sent" };
  let detail = gettext("All the others are bluffs.");
  if (you.bluff?.written && you.bluff.option === null) detail = gettext("Your bluff was not drawn this time.");
  if (you.bluff?.removed) detail = gettext("The host has removed your bluff.");
  return { title: gettext("Tap the true answer"), detail };
}

/** @type {(view: PhoneView) => Status} */
function writingStatus({ round, you }) {
  const later = gettext("You can still pick the true answer.");
  if (you.bluff?.removed) return { title: gettext("The host has removed your bluff."), detail: later, tone: "bad" };
  if (!round.open) return { title: gettext("The options are coming"), detail: you.answer ?? later };
  if (you.answer) return { title: gettext("Bluff received"), detail: you.answer, tone: "sent" };
  return { title: gettext("Make up a false answer"), detail: gettext("You score if others believe it.") };
}

/** @type {(solution: Solution, view: PhoneView) => Status} */
function outcomeStatus({ bluffs, votes, right }, { you }) {
  const [picked, own, earned] = [bluffs?.options[you.choices[0]], you.bluff?.option ?? null, you.bluff?.points ?? 0];
  const isRight = you.mark?.right ?? right.includes(you.choices[0]);
  const forTruth = (you.mark?.points ?? 0) - earned;
  let title = gettext("You picked none this time.");
  if (isRight) title = gettext("You found the truth!");
  else if (picked?.authorCount) title = gettext("Fooled by %(names)s", { names: someNames(picked.authors.slice(0, 2), picked.authorCount) });
  else if (picked) title = gettext("Not this time");
  let detail = "";
  if (own !== null) {
    detail = votes[own]
      ? ngettext("Your bluff fooled %(count)s player.", "Your bluff fooled %(count)s players.", votes[own])
      : gettext("Your bluff fooled nobody.");
  }
  /** @type {(text: string, points: number) => string} */
  const withPoints = (text, points) => (points ? `${text} ${signed(points)}` : text);
  return { title: withPoints(title, forTruth), detail: withPoints(detail, earned), tone: isRight ? "good" : earned ? "turn" : "bad" };
}

/**
 * Each step comes in at the top, and the truth last.
 * @param {PhoneView} view
 * @param {number[] | null} soFar
 */
export function showBluffs({ prepared, solution, round }, soFar) {
  show("bluffs", solution?.bluffs);
  if (!prepared || !solution?.bluffs) return showRows("bluffs", [], () => el("li"));
  const { options } = solution.bluffs;
  const unpicked = [...options.keys()].filter((index) => options[index].authorCount && !solution.votes[index]);
  const indexes = soFar ? [...soFar].reverse() : [...solution.right, ...revealOrder(solution).reverse(), ...unpicked];
  const rows = indexes
    .filter((index) => prepared.options[index])
    .map((index) => ({ id: `${round.serial} ${index}`, index, story: options[index] }));
  showRows("bluffs", rows, ({ index }) =>
    el(
      "li",
      { className: solution.right.includes(index) ? "is-right" : "" },
      el("bdi", { className: "name" }, prepared.options[index]),
      bluffStory(solution, index),
      solution.right.includes(index) && solution.explanation && el("p", { dir: "auto" }, solution.explanation),
    ),
  );
}
