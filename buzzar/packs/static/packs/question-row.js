// A question's line in its round. Its form opens below it.

import { el } from "../rooms/dom.js";
import { gettext } from "../rooms/text.js";
import { PROBLEMS, TYPES } from "./question-types.js";
import { handle } from "./reorder.js";

/** @import {Question} from "./types.js" */

export class QuestionRow {
  handle = handle("");
  #number = el("span", { className: "question-number" });
  #text = el("bdi", { className: "truncated" });
  #facts = el("span", { className: "help" });
  #problem = el("span", { className: "tag warn" });
  /** @type {unknown[]} */
  #shown = [];

  /**
   * @param {string} id
   * @param {() => void} onToggle
   */
  constructor(id, onToggle) {
    const details = el("span", { className: "question-facts" }, this.#facts, " ", this.#problem);
    const summary = el("span", { className: "question-summary" }, this.#text, " ", details);
    this.toggle = el(
      "button",
      { type: "button", className: "question-toggle", onclick: onToggle },
      this.#number,
      " ",
      summary,
    );
    this.toggle.setAttribute("aria-expanded", "false");
    this.element = el(
      "li",
      { className: "question" },
      el("div", { className: "question-head" }, this.handle, this.toggle),
    );
    this.element.dataset.id = id;
  }

  /**
   * Costs nothing unless something has changed, since it runs for every row on every keystroke.
   * @param {Question} question
   * @param {number} number
   * @param {string | undefined} problem
   */
  update(question, number, problem) {
    const [oldQuestion, oldNumber, oldProblem] = this.#shown;
    this.#shown = [question, number, problem];
    if (number !== oldNumber) {
      this.#number.textContent = String(number);
      this.handle.setAttribute("aria-label", gettext("Move question %(number)s", { number }));
    }
    if (question === oldQuestion && problem === oldProblem) return;
    const facts = [
      TYPES[question.type].name,
      question.seconds && gettext("%(seconds)s s", { seconds: question.seconds }),
      question.picture && gettext("Picture"),
      question.audio && gettext("Clip"),
    ];
    this.#text.textContent = question.text.trim() || gettext("(No text)");
    this.#facts.textContent = facts.filter(Boolean).join(" · ");
    this.#problem.textContent = problem
      ? PROBLEMS[problem]
      : question.missing_media.length
        ? gettext("File to add")
        : "";
    this.#problem.hidden = !this.#problem.textContent;
  }
}
