// The fields that differ between the types of question.

import { el } from "../rooms/dom.js";
import { gettext } from "../rooms/text.js";
import { button, checkbox, iconButton, numberField, textInput } from "./controls.js";
import { draft } from "./draft.js";
import { enableReordering, handle } from "./reorder.js";
import { limits } from "./setup.js";
import { announce, offerUndo } from "./undo.js";

/** @import {Question} from "./types.js" */
/** @import {QuestionForm} from "./question-form.js" */
/** @typedef {{text: string, isRight: boolean}} Line */

/** @type {(question: Question, list: "options" | "answers") => Line[]} */
function linesOf(question, list) {
  const texts = list === "answers" && !question.answers.length ? [""] : question[list];
  return texts.map((text, index) => ({ text, isRight: question.right.includes(index) }));
}

/**
 * An edit of the options or the accepted answers, in which a right option stays right wherever it goes.
 * @param {"options" | "answers"} list
 * @param {(lines: Line[]) => unknown} change Changes them in place.
 * @returns {(question: Question) => Partial<Question>}
 */
const editLines = (list, change) => (question) => {
  const lines = linesOf(question, list);
  change(lines);
  const texts = lines.slice(0, limits[list]).map(({ text }) => text);
  if (list === "answers") return { answers: texts.length === 1 && !texts[0] ? [] : texts };
  return { options: texts, right: [...texts.keys()].filter((index) => lines[index].isRight) };
};

/**
 * @param {QuestionForm} form
 * @param {Question} question
 * @param {"options" | "answers"} list
 * @param {{legend: string, help?: string, add: string, line: (index: number) => string}} texts
 */
function lineList(form, question, list, texts) {
  const lines = linesOf(question, list);
  // A Bluff question has two lists, and a control is found by its name.
  const prefix = question.type === "bluff" && list === "options" ? "decoy-" : "";
  const hasRoom = lines.length < limits[list];
  const add = () =>
    form.restructure(
      editLines(list, (all) => all.push({ text: "", isRight: false })),
      `${prefix}line-${lines.length}`,
    );

  /** @type {(from: number, to: number) => void} */
  function move(from, to) {
    if (to < 0 || to >= lines.length) return;
    form.restructure(
      editLines(list, (all) => all.splice(to, 0, ...all.splice(from, 1))),
      `handle-${to}`,
    );
    announce(texts.line(to));
  }

  /** @param {number} index */
  function remove(index) {
    /** @type {Line[]} */
    let removed = [];
    form.restructure(
      editLines(list, (all) => (removed = all.splice(index, 1))),
      `${prefix}add-line`,
    );
    if (!removed[0]?.text) return;
    offerUndo(gettext("%(line)s is removed.", { line: texts.line(index) }), () =>
      draft.edit(form.id, (now) => editLines(list, (all) => putBack(all, index, removed[0], limits[list]))(now)),
    );
  }

  const rows = lines.map(({ text, isRight }, index) => {
    const line = texts.line(index);
    const input = textInput(`${prefix}line-${index}`, text, (value) =>
      form.edit(editLines(list, (all) => (all[index].text = value))),
    );
    input.placeholder = line;
    input.setAttribute("aria-label", line);
    input.onkeydown = (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      if (index + 1 < lines.length) form.focus(`${prefix}line-${index + 1}`);
      else if (hasRoom && input.value) add();
    };
    const mark = el("input", { type: "checkbox", name: `right-${index}`, checked: isRight });
    mark.setAttribute("aria-label", gettext("%(line)s is right", { line }));
    mark.onchange = () => form.restructure(editLines(list, (all) => (all[index].isRight = mark.checked)));
    return el(
      "li",
      { className: "line" },
      list === "options" && Object.assign(handle(gettext("Move %(line)s", { line })), { name: `handle-${index}` }),
      question.type === "choice" && el("label", { className: "right-mark" }, mark),
      input,
      lines.length > 1 &&
        iconButton(`${prefix}remove-${index}`, "cross", gettext("Remove %(line)s", { line }), () => remove(index)),
    );
  });
  const items = el("ol", { className: "lines" }, ...rows);
  enableReordering(items, ".handle", (grip) => {
    const from = rows.findIndex((row) => row.contains(grip));
    return {
      rowSelector: ".line",
      targetSelector: ".line",
      step: (step) => move(from, from + step),
      drop(target, isBelow) {
        const gap = rows.findIndex((row) => row === target) + Number(isBelow);
        move(from, gap > from ? gap - 1 : gap);
      },
    };
  });
  const help = texts.help && el("p", { className: "help" }, texts.help);
  return el("fieldset", {}, el("legend", {}, texts.legend), help, items, hasRoom && button(`${prefix}add-line`, texts.add, add));
}

/** @type {(lines: Line[], index: number, line: Line, max: number) => void} */
function putBack(lines, index, line, max) {
  const empty = lines.findIndex(({ text }) => !text);
  if (lines.length >= max && empty >= 0) lines.splice(empty, 1);
  if (lines.length < max) lines.splice(index, 0, line);
}

/**
 * @param {QuestionForm} form
 * @param {Question} question
 * @returns {(HTMLElement | false)[]}
 */
export function answerFields(form, question) {
  /** @type {(name: "shuffle" | "needs_all", label: string) => HTMLElement} */
  const toggle = (name, label) =>
    checkbox(name, label, question[name], (value) => form.edit(() => ({ [name]: value })));
  const options = {
    legend: gettext("Options"),
    add: gettext("Add an option"),
    line: (/** @type {number} */ index) => gettext("Option %(letter)s", { letter: "ABCDEF"[index] }),
  };
  const answers = {
    add: gettext("Accept another answer"),
    line: (/** @type {number} */ index) => gettext("Answer %(number)s", { number: index + 1 }),
  };

  switch (question.type) {
    case "choice":
      return [
        lineList(form, question, "options", { ...options, help: gettext("Tick each one that is right.") }),
        question.right.length > 1 && toggle("needs_all", gettext("Players must choose all the right options")),
        toggle("shuffle", gettext("Shuffle the options")),
      ];
    case "poll":
      return [lineList(form, question, "options", options)];
    case "order": {
      const line = (/** @type {number} */ index) => gettext("Item %(number)s", { number: index + 1 });
      return [
        lineList(form, question, "options", {
          legend: gettext("Items, in the right order"),
          add: gettext("Add an item"),
          line,
        }),
      ];
    }
    case "text": {
      const help = gettext("Case, accents and a leading article do not matter. You decide on near misses.");
      return [lineList(form, question, "answers", { ...answers, legend: gettext("Accepted answers"), help })];
    }
    case "buzzer": {
      const help = gettext("Optional. Only you see it until the reveal.");
      return [lineList(form, question, "answers", { ...answers, legend: gettext("Answer"), help })];
    }
    case "bluff":
      return [
        lineList(form, question, "answers", {
          ...answers,
          legend: gettext("True answer"),
          add: gettext("Add another way to say it"),
          help: gettext("The first is shown, so write it as a player would. A player who writes any of these is asked for another bluff."),
        }),
        lineList(form, question, "options", {
          legend: gettext("Decoys"),
          add: gettext("Add a decoy"),
          help: gettext("False answers of your own. They fill up the options when there are few bluffs."),
          line: (index) => gettext("Decoy %(number)s", { number: index + 1 }),
        }),
      ];
    case "true_false": {
      const choices = Object.entries({ true: gettext("True"), false: gettext("False") }).map(([value, label]) =>
        checkbox("truth", label, question.answers[0] === value, () => form.edit(() => ({ answers: [value] })), "radio"),
      );
      return [
        el(
          "fieldset",
          {},
          el("legend", {}, gettext("Right answer")),
          el("div", { className: "row truth" }, ...choices),
        ),
      ];
    }
    case "number":
      return numberFields(form, question);
  }
}

/** @type {(form: QuestionForm, question: Question) => HTMLElement[]} */
function numberFields(form, question) {
  const answer = numberField("number", gettext("Right answer"), question.answers[0] ?? "", (number) =>
    form.edit(() => ({ answers: number ? [number] : [] })),
  );
  // The tolerance is checked also while the closest wins, so a wrong one has to stay in view.
  const hasTolerance = !question.closest || !/^[\d.]*$/.test(question.tolerance);
  const tolerance = numberField("tolerance", gettext("May be off by"), question.tolerance, (number) =>
    form.edit(() => ({ tolerance: number.replace(/^-(?=[\d.]+$)/, "") })),
  );
  return [
    el("div", { className: "field-pair" }, answer, hasTolerance && tolerance),
    checkbox("closest", gettext("The closest answer wins"), question.closest, (closest) =>
      form.restructure(() => ({ closest })),
    ),
  ];
}
