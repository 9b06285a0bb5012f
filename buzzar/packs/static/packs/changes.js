// Applies a change to the page's copy of the pack, as buzzar/packs/changes.py does to the stored one.

/** @import {Change, Content, Question} from "./types.js" */

export const newId = () =>
  [...crypto.getRandomValues(new Uint8Array(6))].map((byte) => byte.toString(16).padStart(2, "0")).join("");

/** @type {(one: unknown, other: unknown) => boolean} */
export const isEqual = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/**
 * @param {Content} content
 * @param {string} id
 */
export function locate(content, id) {
  for (const round of content.rounds) {
    const index = round.questions.findIndex((question) => question.id === id);
    if (index >= 0) return { round, index, question: round.questions[index] };
  }
  return null;
}

/** @type {<T extends {id: string}>(parts: T[], id: string) => T | undefined} */
function take(parts, id) {
  const index = parts.findIndex((part) => part.id === id);
  return index < 0 ? undefined : parts.splice(index, 1)[0];
}

/** @type {<T extends {id: string}>(parts: T[], part: T, after: string) => void} */
function insert(parts, part, after) {
  parts.splice(after ? parts.findIndex(({ id }) => id === after) + 1 || parts.length : 0, 0, part);
}

/**
 * @param {Content} content
 * @param {Change} change
 */
export function applyChange(content, change) {
  const { rounds } = content;
  /** @type {(id: string) => import("./types.js").Round} */
  const round = (id) =>
    rounds.find((each) => each.id === id) ?? rounds[rounds.push({ id, name: "", questions: [] }) - 1];
  /** @param {string} id */
  const takeQuestion = (id) => take(locate(content, id)?.round.questions ?? [], id);

  switch (change.op) {
    case "edit_pack":
      content.title = change.title ?? content.title;
      content.description = change.description ?? content.description;
      content.speed_bonus = change.speed_bonus ?? content.speed_bonus;
      break;
    case "place_round": {
      const placed = round(change.round);
      take(rounds, placed.id);
      insert(rounds, placed, change.after);
      break;
    }
    case "rename_round":
      round(change.round).name = change.name;
      break;
    case "remove_round":
      if (!round(change.round).questions.length) take(rounds, change.round);
      break;
    case "place_question": {
      const question = takeQuestion(change.question.id) ?? change.question;
      insert(round(change.round).questions, question, change.after);
      break;
    }
    case "edit_question": {
      const found = locate(content, change.new.id);
      if (found) found.round.questions[found.index] = { ...found.question, ...changedFields(change.old, change.new) };
      else round(change.round).questions.push(change.new);
      break;
    }
    case "remove_question":
      takeQuestion(change.question);
  }
}

/** @type {(old: Question, edited: Question) => Partial<Question>} */
function changedFields(old, edited) {
  const before = new Map(Object.entries(old));
  return Object.fromEntries(Object.entries(edited).filter(([name, value]) => !isEqual(before.get(name), value)));
}

/**
 * One change that does the work of both, as for two keystrokes in a row.
 * @param {Change} first
 * @param {Change} second
 * @returns {Change | null}
 */
export function combine(first, second) {
  if (first.op === "edit_pack" && second.op === "edit_pack") return { ...first, ...second };
  if (first.op === "rename_round" && second.op === "rename_round" && first.round === second.round) return second;
  if (first.op === "edit_question" && second.op === "edit_question" && isEqual(first.new, second.old)) {
    return { ...second, old: first.old };
  }
  return null;
}
