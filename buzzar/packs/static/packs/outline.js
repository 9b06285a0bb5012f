// The rounds with their questions, one of which is open.

import { byId, el, onClick } from "../rooms/dom.js";
import { gettext } from "../rooms/text.js";
import * as commands from "./commands.js";
import { button, iconButton, textInput } from "./controls.js";
import { draft } from "./draft.js";
import { QuestionForm } from "./question-form.js";
import { QuestionRow } from "./question-row.js";
import { enableReordering } from "./reorder.js";
import { limits } from "./setup.js";

/** @import {Round} from "./types.js" */

/** @type {Map<string, QuestionRow>} */
let rows = new Map();
/** @type {Map<string, RoundSection>} */
let sections = new Map();
/** @type {QuestionForm | null} */
let form = null;

class RoundSection {
  list = el("ol", { className: "questions" });

  /** @param {Round} round */
  constructor(round) {
    this.round = round;
    const { id } = round;
    this.name = textInput("round-name", "", (name) => draft.change({ op: "rename_round", round: id, name }));
    this.name.maxLength = limits.title;
    this.up = iconButton("up", "up", gettext("Move the round up"), () => this.#step(-1, this.up));
    this.down = iconButton("down", "down", gettext("Move the round down"), () => this.#step(1, this.down));
    const remove = iconButton("remove", "bin", gettext("Delete the round"), () => {
      commands.removeRound(this.round, () => sections.get(id)?.name.focus());
      byId("undo").focus();
    });
    this.add = button("add", gettext("Add a question"), () => openQuestion(commands.addQuestion(this.round)));
    const head = el("div", { className: "row round-head" }, this.name, this.up, this.down, remove);
    this.element = el(
      "div",
      { className: "card round" },
      head,
      this.list,
      el("div", { className: "round-foot" }, this.add),
    );
    this.element.setAttribute("role", "group");
    this.element.dataset.id = id;
  }

  /** @type {(step: number, control: HTMLElement) => void} */
  #step(step, control) {
    commands.stepRound(this.round, step);
    control.scrollIntoView({ block: "nearest" });
  }

  /** @type {(round: Round, index: number) => void} */
  update(round, index) {
    this.round = round;
    if (this.name.value !== round.name) this.name.value = round.name;
    const number = index + 1;
    this.name.placeholder = gettext("Round %(number)s", { number });
    this.name.setAttribute("aria-label", gettext("Name of round %(number)s", { number }));
    this.element.setAttribute("aria-label", gettext("Round %(number)s", { number }));
    // Not `disabled`, which would take the focus from the button that was just pressed.
    this.up.setAttribute("aria-disabled", String(index === 0));
    this.down.setAttribute("aria-disabled", String(number === draft.content.rounds.length));
  }
}

/**
 * Moves as few as it can. `refill` would hold the row under the pointer, which is the one to move.
 * @param {HTMLElement} parent
 * @param {HTMLElement[]} children
 */
function arrange(parent, children) {
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(/** @type {HTMLElement} */ (child))) child.remove();
  let next = parent.firstElementChild;
  for (const child of children) {
    if (next && next !== child && next.nextElementSibling === child) {
      next.remove(); // It has moved down, and is put back in its turn.
      next = child;
    }
    if (child === next) next = child.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}

export function drawOutline() {
  const [oldRows, oldSections, focused] = [rows, sections, document.activeElement];
  [rows, sections] = [new Map(), new Map()];
  const problems = draft.saver.error ? {} : draft.problems;
  for (const [index, round] of draft.content.rounds.entries()) {
    const section = oldSections.get(round.id) ?? new RoundSection(round);
    sections.set(round.id, section);
    section.update(round, index);
    const elements = round.questions.map((question) => {
      const { id } = question;
      const row = oldRows.get(id) ?? new QuestionRow(id, () => toggleQuestion(id));
      rows.set(id, row);
      row.update(question, rows.size, problems[id]);
      return row.element;
    });
    arrange(section.list, elements);
  }
  arrange(
    byId("rounds"),
    [...sections.values()].map(({ element }) => element),
  );
  // An element that is moved loses the focus.
  if (focused instanceof HTMLElement && focused !== document.activeElement) focused.focus({ preventScroll: true });
  const open = form && draft.find(form.id);
  if (open) form?.update(open.question);
  else form = null;
}

/** @param {string} id Empty to close the form. */
function setOpen(id) {
  if (form) rows.get(form.id)?.toggle.setAttribute("aria-expanded", "false");
  form?.element.remove();
  form = null;
  const [row, found] = [rows.get(id), draft.find(id)];
  // A reload then opens the same question.
  history.replaceState(null, "", row ? `#question-${id}` : location.pathname);
  if (!row || !found) return;
  form = new QuestionForm(id, {
    duplicate: () => openQuestion(commands.duplicateQuestion(id)),
    remove() {
      const { round, index } = draft.find(id) ?? found;
      commands.removeQuestion(id, () => showQuestion(id));
      const neighbour = round.questions[index] ?? round.questions[index - 1];
      (rows.get(neighbour?.id)?.toggle ?? sections.get(round.id)?.add)?.focus();
    },
  });
  row.toggle.setAttribute("aria-expanded", "true");
  row.element.append(form.element);
  form.update(found.question);
}

/** @param {string} id */
function toggleQuestion(id) {
  const { element } = /** @type {QuestionRow} */ (rows.get(id));
  const { top } = element.getBoundingClientRect();
  setOpen(form?.id === id ? "" : id);
  // A form above it may have closed.
  scrollBy(0, element.getBoundingClientRect().top - top);
  element.scrollIntoView({ block: "nearest" });
}

/** @param {string} id */
export function showQuestion(id) {
  if (!rows.has(id)) return;
  setOpen(id);
  rows.get(id)?.element.scrollIntoView();
  rows.get(id)?.toggle.focus({ preventScroll: true });
}

/** @param {string} id Ready for typing. */
function openQuestion(id) {
  showQuestion(id);
  if (id) form?.focus("text");
}

onClick("add-round", () => sections.get(commands.addRound())?.name.focus());

enableReordering(byId("rounds"), ".question-head .handle", (grip) => {
  /** @type {(element: Element, selector: string) => string} */
  const idOf = (element, selector) => element.closest(selector)?.getAttribute("data-id") ?? "";
  const id = idOf(grip, ".question");
  return {
    rowSelector: ".question",
    targetSelector: ".question, .round-head, .round-foot",
    step(step) {
      commands.stepQuestion(id, step);
      grip.scrollIntoView({ block: "nearest" });
    },
    drop(target, isBelow) {
      const round = sections.get(idOf(target, ".round"))?.round;
      if (!round) return;
      const index = draft.find(idOf(target, ".question"))?.index;
      const edge = target.matches(".round-head") ? 0 : round.questions.length;
      commands.moveQuestion(
        id,
        round.id,
        commands.idBefore(round.questions, index === undefined ? edge : index + Number(isBelow)),
      );
    },
  };
});

// A button changes what is under the pointer, so the second half of a double click would hit another.
byId("rounds").addEventListener(
  "click",
  (event) => {
    const control = event.target instanceof Element && event.target.closest("button");
    if (control && event.detail > 1 && !control.hasAttribute("data-repeats")) event.stopPropagation();
  },
  { capture: true },
);
