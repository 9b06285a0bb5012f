// The pack as this page has it: the server's content, and the changes that are on their way.

import { applyChange, isEqual, locate } from "./changes.js";
import { Saver } from "./saver.js";
import { setup } from "./setup.js";

/** @import {Change, Content, Question, ServerState} from "./types.js" */

/** @type {(stored: any) => Content} */
function withDefaults(stored) {
  const rounds = (stored.rounds ?? []).map((/** @type {any} */ { id, name = "", questions = [] }) => ({
    id,
    name,
    questions: questions.map((/** @type {object} */ question) => ({ ...setup.blank, ...question })),
  }));
  return { title: "", description: "", speed_bonus: false, ...stored, rounds };
}

/** Fires "change" for its content and problems, "status" for saving, and "conflict". */
class Draft extends EventTarget {
  content = withDefaults({});
  /** @type {Record<string, string>} As of the last save. */
  problems = {};
  /** @type {Record<string, string>} */
  mediaNames = {};
  saver = new Saver(
    (state) => this.#receive(state),
    () => this.dispatchEvent(new Event("status")),
  );

  constructor() {
    super();
    this.#receive(setup.state);
  }

  get questions() {
    return this.content.rounds.flatMap((round) => round.questions);
  }

  /** @param {string} id */
  find(id) {
    return locate(this.content, id);
  }

  /** @param {Change[]} changes */
  change(...changes) {
    for (const change of changes) applyChange(this.content, change);
    this.saver.add(changes);
    this.dispatchEvent(new Event("change"));
  }

  /**
   * @param {string} id
   * @param {(question: Question) => Partial<Question>} getFields
   */
  edit(id, getFields) {
    const found = this.find(id);
    if (!found) return;
    const edited = { ...found.question, ...getFields(found.question) };
    if (isEqual(edited, found.question)) return;
    this.change({ op: "edit_question", old: found.question, new: edited, round: found.round.id });
  }

  /** @param {ServerState} state */
  #receive({ content, problems, media_names, conflicts }) {
    this.problems = problems;
    Object.assign(this.mediaNames, media_names);
    if (content) {
      this.content = withDefaults(content);
      for (const change of this.saver.pending) applyChange(this.content, change);
    }
    this.dispatchEvent(new Event("change"));
    if (conflicts) this.dispatchEvent(new Event("conflict"));
  }
}

export const draft = new Draft();
