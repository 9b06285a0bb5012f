// The form of the one question that is open.

import { openPreview } from "../buzzar/question-preview.js";
import { el } from "../rooms/dom.js";
import { gettext } from "../rooms/text.js";
import { answerFields } from "./answer-fields.js";
import { isEqual } from "./changes.js";
import { moveQuestion, numberOf, roundName, stepQuestion } from "./commands.js";
import { button, countField, field, fitHeight, iconButton, textArea } from "./controls.js";
import { draft } from "./draft.js";
import { mediaUrl } from "./media.js";
import { mediaFields } from "./media-fields.js";
import { TYPES, withType } from "./question-types.js";

/** @import {Kind, Question} from "./types.js" */
/** @typedef {(question: Question) => Partial<Question>} Edit */

/** @param {Question} question */
const mediaOf = ({ picture, audio, missing_media }) => ({ picture, audio, missing_media });
/** @param {Question} question */
const apartFromMedia = (question) => ({ ...question, picture: "", audio: "", missing_media: [] });

/** @param {string} id The question to start at. */
function preview(id) {
  const slides = draft.content.rounds.flatMap(({ name, questions }) =>
    questions.map((question) => ({
      question,
      section: name,
      pictureUrl: question.picture && mediaUrl(question.picture),
    })),
  );
  openPreview(slides, numberOf(id) - 1);
}

export class QuestionForm {
  element = el("div", { className: "question-form" });
  #above = el("div", { className: "stack" });
  #media = el("div");
  #below = el("div", { className: "stack" });
  #round = el("select", { name: "round" });
  /** @type {Question | null} What the fields show. */
  #shown = null;
  #isTyping = false;

  /**
   * @param {string} id
   * @param {{duplicate: () => void, remove: () => void}} actions
   */
  constructor(id, actions) {
    this.id = id;
    /** @type {(name: string, label: string, step: number) => HTMLElement} */
    const stepper = (name, label, step) => {
      const control = iconButton(name, name, label, () => this.#move(() => stepQuestion(id, step)));
      control.dataset.repeats = "";
      return control;
    };
    this.#round.setAttribute("aria-label", gettext("Round"));
    this.#round.onchange = () => {
      const round = draft.content.rounds[this.#round.selectedIndex];
      this.#move(() => moveQuestion(id, round.id, round.questions.at(-1)?.id ?? ""));
    };
    const footer = el(
      "div",
      { className: "row wraps question-actions" },
      button("preview", gettext("Preview"), () => preview(id)),
      button("duplicate", gettext("Duplicate"), actions.duplicate),
      button("delete", gettext("Delete"), actions.remove, "danger"),
      el(
        "div",
        { className: "row place" },
        this.#round,
        stepper("up", gettext("Move up"), -1),
        stepper("down", gettext("Move down"), 1),
      ),
    );
    this.element.append(this.#above, this.#media, this.#below, footer);
  }

  /** @param {Edit} edit Comes from a field, which shows the result already. */
  edit(edit) {
    this.#isTyping = true;
    draft.edit(this.id, edit);
    this.#isTyping = false;
  }

  /**
   * @param {Edit} edit Changes which fields there are.
   * @param {string} [focus] A control's name.
   */
  restructure(edit, focus) {
    draft.edit(this.id, edit);
    if (focus) this.focus(focus);
  }

  /** @param {string} name */
  focus(name, preventScroll = false) {
    const named = [...this.element.querySelectorAll(`[name="${name}"]`)];
    const control = named.find((each) => each.matches(":checked")) ?? named[0];
    if (control instanceof HTMLElement) control.focus({ preventScroll });
    return control;
  }

  /**
   * Call it while the form is on the page. It redraws only what has changed elsewhere.
   * @param {Question} question
   */
  update(question) {
    const [before, focused] = [this.#shown, document.activeElement];
    const hadFocus = this.element.contains(focused);
    this.#shown = question;
    if (this.#isTyping) return;
    if (!before || !isEqual(mediaOf(before), mediaOf(question))) this.#media.replaceChildren(mediaFields(question));
    if (!before || !isEqual(apartFromMedia(before), apartFromMedia(question))) this.#drawFields(question);
    this.#drawRounds();
    if (!hadFocus || !focused || focused.isConnected) return;
    const successor = this.focus(focused.getAttribute("name") ?? "", true);
    if (isTextBox(focused) && isTextBox(successor))
      successor.setSelectionRange(focused.selectionStart, focused.selectionEnd);
  }

  /** @param {Question} question */
  #drawFields(question) {
    const types = Object.entries(TYPES).map(([value, { name }]) => el("option", { value }, name));
    const type = el("select", { name: "type" }, ...types);
    type.value = question.type;
    type.onchange = () => this.restructure((now) => withType(now, /** @type {Kind} */ (type.value)));
    /** @param {"text" | "explanation"} name */
    const area = (name) => textArea(name, question[name], (value) => this.edit(() => ({ [name]: value })));
    /** @type {(name: "seconds" | "points", label: string, help?: string) => HTMLElement} */
    const count = (name, label, help) =>
      countField(name, label, question[name], (value) => this.edit(() => ({ [name]: value })), help);
    const seconds = count("seconds", gettext("Seconds"), gettext("Empty: no limit."));
    this.#above.replaceChildren(
      field(gettext("Type"), type, TYPES[question.type].help),
      field(gettext("Question"), area("text")),
    );
    this.#below.replaceChildren(
      el("div", { className: "answer-fields" }, ...answerFields(this, question)),
      el("div", { className: "field-pair" }, seconds, question.type !== "poll" && count("points", gettext("Points"))),
      field(gettext("Explanation"), area("explanation"), gettext("Optional. It is shown with the answer.")),
    );
    this.element.querySelectorAll("textarea").forEach(fitHeight);
  }

  #drawRounds() {
    const { rounds } = draft.content;
    const names = rounds.map(roundName);
    if (
      !isEqual(
        names,
        [...this.#round.options].map((option) => option.textContent),
      )
    ) {
      this.#round.replaceChildren(...names.map((name) => el("option", {}, name)));
    }
    this.#round.selectedIndex = rounds.findIndex((round) => round === draft.find(this.id)?.round);
    this.#round.hidden = rounds.length < 2;
  }

  /**
   * The page follows the question, so that the same button is under the finger again.
   * @param {() => void} move
   */
  #move(move) {
    const { top } = this.element.getBoundingClientRect();
    move();
    scrollBy(0, this.element.getBoundingClientRect().top - top);
  }
}

/** @type {(element: unknown) => element is HTMLInputElement | HTMLTextAreaElement} */
const isTextBox = (element) =>
  element instanceof HTMLTextAreaElement || (element instanceof HTMLInputElement && element.type === "text");
