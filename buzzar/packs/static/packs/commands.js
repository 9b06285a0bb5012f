// Adding, moving and removing questions and rounds.

import { toast } from "../rooms/dom.js";
import { gettext, ngettext } from "../rooms/text.js";
import { newId } from "./changes.js";
import { draft } from "./draft.js";
import { limits, setup } from "./setup.js";
import { withType } from "./question-types.js";
import { announce, offerUndo } from "./undo.js";

/** @import {Change, Question, Round} from "./types.js" */

const DEFAULT_SECONDS = 20;

/** @type {(parts: {id: string}[], index: number) => string} */
export const idBefore = (parts, index) => parts[index - 1]?.id ?? "";

/** @param {string} id */
export const numberOf = (id) => draft.questions.findIndex((question) => question.id === id) + 1;

/** @param {Round} round */
export const roundName = (round) =>
  round.name || gettext("Round %(number)s", { number: draft.content.rounds.indexOf(round) + 1 });

/** @type {(questions: number, rounds?: number) => boolean} */
function hasRoomFor(questions, rounds = 0) {
  const fits =
    draft.questions.length + questions <= limits.questions && draft.content.rounds.length + rounds <= limits.rounds;
  if (!fits) toast(gettext("A pack holds up to %(questions)s questions in %(rounds)s rounds.", limits));
  return fits;
}

/** @type {(question: Question, round: string, after: string) => string} The new id, or "" if the pack is full. */
function addCopy(question, round, after) {
  if (!hasRoomFor(1)) return "";
  const id = newId();
  draft.change({ op: "place_question", question: { ...question, id }, round, after });
  return id;
}

/**
 * With the type, time and points of the one before it.
 * @param {Round} round
 */
export function addQuestion(round) {
  const last = round.questions.at(-1);
  const { type, seconds, points } = last ?? draft.questions.at(-1) ?? { ...setup.blank, seconds: DEFAULT_SECONDS };
  return addCopy({ ...setup.blank, ...withType(setup.blank, type), seconds, points }, round.id, last?.id ?? "");
}

/** @param {string} id */
export function duplicateQuestion(id) {
  const found = draft.find(id);
  return found ? addCopy(found.question, found.round.id, id) : "";
}

/** @type {(id: string, round: string, after: string) => void} */
export function moveQuestion(id, round, after) {
  const found = draft.find(id);
  if (!found || after === id) return;
  draft.change({ op: "place_question", question: found.question, round, after });
  const name = roundName(draft.find(id)?.round ?? found.round);
  announce(gettext("Question %(number)s, in %(round)s.", { number: numberOf(id), round: name }));
}

/**
 * From the edge of its round, it goes into the next one.
 * @param {string} id
 * @param {number} step -1 or 1
 */
export function stepQuestion(id, step) {
  const found = draft.find(id);
  if (!found) return;
  const { round, index } = found;
  const { rounds } = draft.content;
  const next = rounds[rounds.indexOf(round) + step];
  if (round.questions[index + step])
    moveQuestion(id, round.id, idBefore(round.questions, step < 0 ? index - 1 : index + 2));
  else if (next) moveQuestion(id, next.id, idBefore(next.questions, step < 0 ? next.questions.length : 0));
}

/** @type {(id: string, onRestored: () => void) => void} */
export function removeQuestion(id, onRestored) {
  const found = draft.find(id);
  if (!found) return;
  const { round, index, question } = found;
  const [after, number] = [idBefore(round.questions, index), numberOf(id)];
  draft.change({ op: "remove_question", question: id });
  offerUndo(gettext("Question %(number)s is deleted.", { number }), () => {
    draft.change({ op: "place_question", question, round: round.id, after });
    onRestored();
  });
}

export function addRound() {
  if (!hasRoomFor(0, 1)) return "";
  const round = newId();
  draft.change({ op: "place_round", round, after: draft.content.rounds.at(-1)?.id ?? "" });
  return round;
}

/** @type {(round: Round, step: number) => void} */
export function stepRound(round, step) {
  const { rounds } = draft.content;
  const index = rounds.indexOf(round);
  if (!rounds[index + step]) return;
  draft.change({ op: "place_round", round: round.id, after: idBefore(rounds, step < 0 ? index - 1 : index + 2) });
  announce(gettext("Round %(number)s", { number: index + step + 1 }));
}

/** @type {(round: Round, onRestored: () => void) => void} */
export function removeRound(round, onRestored) {
  const { rounds } = draft.content;
  const { id, name } = round;
  const [questions, after, shownName] = [
    [...round.questions],
    idBefore(rounds, rounds.indexOf(round)),
    roundName(round),
  ];
  const removals = questions.map(
    (question) => /** @type {Change} */ ({ op: "remove_question", question: question.id }),
  );
  draft.change(...removals, { op: "remove_round", round: id });
  const text = ngettext(
    "%(round)s is deleted, with %(count)s question.",
    "%(round)s is deleted, with %(count)s questions.",
    questions.length,
    { round: shownName },
  );
  offerUndo(text, () => {
    const additions = questions.map(
      (question, index) =>
        /** @type {Change} */ ({ op: "place_question", question, round: id, after: idBefore(questions, index) }),
    );
    draft.change({ op: "place_round", round: id, after }, { op: "rename_round", round: id, name }, ...additions);
    onRestored();
  });
}
