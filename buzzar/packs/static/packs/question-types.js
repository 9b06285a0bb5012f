// The types: their names, and what becomes of a question when its type changes.

import { gettext } from "../rooms/text.js";

/** @import {Kind, Question} from "./types.js" */

const FIRST_OPTIONS = 4;

/** @type {Record<Kind, {name: string, help: string}>} */
export const TYPES = {
  choice: { name: gettext("Multiple choice"), help: gettext("Players tap one of the options.") },
  true_false: { name: gettext("True or false"), help: gettext("Players say whether a statement is true.") },
  text: { name: gettext("Typed answer"), help: gettext("Players type their answer.") },
  number: { name: gettext("Number"), help: gettext("Players type a number.") },
  order: { name: gettext("Put in order"), help: gettext("Players get the items shuffled, and arrange them.") },
  buzzer: { name: gettext("Buzzer"), help: gettext("The first to buzz answers aloud, and you judge it.") },
  poll: { name: gettext("Poll"), help: gettext("Players vote. There is no right answer, and no points.") },
  bluff: {
    name: gettext("Bluff"),
    help: gettext("Players write a false answer, then pick the true one from among them. Ask what few people know."),
  },
};

/** @type {Record<string, string>} */
export const PROBLEMS = {
  no_text: gettext("Needs a question"),
  too_few_options: gettext("Needs two options"),
  empty_option: gettext("Fill in or remove the empty option"),
  equal_options: gettext("Two options are the same"),
  no_answer: gettext("Needs a right answer"),
  not_a_number: gettext("That is not a number"),
  too_long_for_bluff: gettext("An answer has over 60 characters"),
};

/** @type {(type: Kind) => string} What `answers` holds. */
const answerKind = (type) => (type === "true_false" || type === "number" ? type : "text");

/**
 * Fields that the new type does not use stay as they are, so changing back loses nothing.
 * @param {Question} question
 * @param {Kind} type
 * @returns {Partial<Question>}
 */
export function withType(question, type) {
  const all = { ...question.other_answers, [answerKind(question.type)]: question.answers };
  let answers = all[answerKind(type)] ?? [];
  if (!answers.length && question.type === "choice" && ["text", "buzzer", "bluff"].includes(type)) {
    answers = question.options.filter((option, index) => option && question.right.includes(index));
  }
  const others = Object.entries(all).filter(([kind, texts]) => kind !== answerKind(type) && texts.length);
  const needsOptions = ["choice", "order", "poll", "bluff"].includes(type) && !question.options.length;
  const options = needsOptions ? Array(FIRST_OPTIONS).fill("") : question.options;
  return { type, answers, other_answers: Object.fromEntries(others), options };
}
