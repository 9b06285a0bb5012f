// The good rows, as they were understood.

import { byId, el, show } from "../../rooms/dom.js";
import { gettext, ngettext } from "../../rooms/text.js";
import { TYPES } from "../question-types.js";
import { rowName } from "./draft.js";

/** @import { Draft, Entry, Question } from "./draft.js" */

/** @param {Question} question */
function rightAnswers({ type = "choice", options = [], right = [], answers = [], tolerance }) {
  if (type === "choice") return right.map((index) => options[index]);
  if (type === "order") return [options.join(" → ")];
  if (type === "true_false") return [answers[0] === "true" ? gettext("True") : gettext("False")];
  return tolerance ? [`${answers[0]} ± ${tolerance}`] : answers;
}

/** @param {Question} question */
export function answerText(question) {
  const answers = rightAnswers(question).join(" · ");
  return answers && gettext("Answer: %(answers)s", { answers });
}

/** @type {(text: string, isRight?: boolean) => HTMLElement} */
const chip = (text, isRight = true) => el("li", { className: isRight ? "right" : "" }, isRight && "✓ ", el("bdi", {}, text));

/** @type {(place: string, question: Question) => HTMLElement} */
function item(place, question) {
  const { type = "choice", options = [], right = [], seconds, points = 1 } = question;
  const facts = [
    place,
    TYPES[type].name,
    question.needs_all && gettext("needs all"),
    question.closest && gettext("closest wins"),
    seconds && gettext("%(seconds)s s", { seconds }),
    points !== 1 && ngettext("%(count)s point", "%(count)s points", points),
    ...(question.missing_media ?? []),
  ];
  const hasButtons = type === "choice" || type === "poll";
  const chips = hasButtons ? options.map((option, index) => chip(option, right.includes(index))) : rightAnswers(question).map((answer) => chip(answer));
  if (type === "bluff") chips.push(...options.map((decoy) => chip(decoy, false)));
  return el(
    "li",
    {},
    el("p", { className: "help" }, facts.filter(Boolean).join(" · ")),
    el("p", { className: "question-text", dir: "auto" }, question.text),
    chips.length > 0 && el("ul", { className: "answers" }, ...chips),
    question.explanation && el("p", { className: "help", dir: "auto" }, question.explanation),
  );
}

/** @type {(draft: Draft, entries: Entry[]) => void} */
export function showQuestions(draft, entries) {
  /** @type {HTMLElement[]} */
  const parts = [];
  let round;
  for (const entry of entries) {
    if (!entry.question) continue;
    if (entry.round !== round) {
      round = entry.round;
      if (round) parts.push(el("h3", { dir: "auto" }, round));
      parts.push(el("ol", { className: "previewed" }));
    }
    parts.at(-1)?.append(item(rowName(draft, entry), entry.question));
  }
  byId("questions").replaceChildren(...parts);
  show("questions-section", parts.length);
}
