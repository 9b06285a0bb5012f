// The rows to correct. A row keeps its place and its inputs when it is fixed, so nothing jumps under a finger.

import { byId, el, show } from "../../rooms/dom.js";
import { gettext } from "../../rooms/text.js";
import { fieldName, rowName } from "./draft.js";
import { answerText } from "./questions.js";

const TRUTHS = new Map([["TRUE", gettext("True")], ["FALSE", gettext("False")]]);

/** @import { Draft, Entry } from "./draft.js" */

const ONE_LINE_LENGTH = 60;

class RowForm {
  #draft;
  #entry;
  #check;
  /** @type {Map<string, HTMLLabelElement>} */
  #labels = new Map();
  #question = el("p", { className: "muted truncated" });
  #message = el("p", { className: "message" });
  #fixes = el("div", { className: "row wraps fixes" });
  #badCell = el("div", { className: "row bad-cell" }, el("button", { className: "button" }, gettext("Check")));
  #otherCells = el("div", { className: "cell-grid" });
  #details = el("details", {}, el("summary", {}, gettext("Other cells of this row")), this.#otherCells);
  element = el("li", { className: "card" });

  /**
   * @param {Draft} draft
   * @param {Entry} entry
   * @param {() => void} check
   */
  constructor(draft, entry, check) {
    this.#draft = draft;
    this.#entry = entry;
    this.#check = check;
    const name = rowName(draft, entry);
    const form = el("form", { className: "stack" }, el("div", {}, el("h3", {}, name), this.#question), this.#message);
    // A problem without cells is about the pack's limits.
    if (entry.field || entry.question) form.append(this.#fixes, this.#badCell, this.#details);
    form.setAttribute("aria-label", name);
    form.addEventListener("change", check);
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      check();
    });
    this.#message.setAttribute("aria-live", "polite");
    this.#details.addEventListener("toggle", () => this.#showOtherCells());
    this.element.append(form);
  }

  get #fields() {
    return this.#draft.corrections[this.#entry.sheet]?.[this.#entry.row] ?? this.#entry.fields;
  }

  /** @param {Entry} entry */
  update(entry) {
    this.#entry = entry;
    const message = entry.question ? gettext("✓ Corrected. %(answer)s", { answer: answerText(entry.question) }) : (entry.problem ?? "");
    if (this.#message.textContent !== message) this.#message.textContent = message;
    this.#question.textContent = entry.fields.question ?? "";
    this.element.classList.toggle("corrected", !entry.problem);
    if (entry.problem) this.#showFixes();
    const shown = this.#badCell.querySelector("label");
    const wanted = entry.field ? this.#label(entry.field) : (shown ?? this.#label("answer"));
    if (shown !== wanted) {
      const focused = /** @type {HTMLElement} */ (document.activeElement);
      const hadFocus = this.element.contains(focused);
      shown?.remove();
      this.#badCell.prepend(wanted);
      this.#showOtherCells();
      if (hadFocus) (focused.isConnected ? focused : wanted.control)?.focus();
    }
    for (const [field, label] of this.#labels) label.control?.setAttribute("aria-invalid", String(field === entry.field));
  }

  #showFixes() {
    const { field, fixes } = this.#entry;
    const key = JSON.stringify([field, fixes]);
    if (this.#fixes.dataset.key === key) return;
    this.#fixes.dataset.key = key;
    const buttons = fixes.map(({ label, value }) => {
      const onclick = () => {
        /** @type {HTMLInputElement} */ (this.#label(field).control).value = value;
        this.#correct(field, value);
        this.#check();
      };
      return el("button", { type: "button", className: "button small", onclick }, TRUTHS.get(label) ?? label);
    });
    this.#fixes.replaceChildren(...(buttons.length ? [el("span", {}, gettext("Which is right?"))] : []), ...buttons);
  }

  /** Only when they are asked for: a thousand rows can be bad. */
  #showOtherCells() {
    if (!this.#details.open) return;
    const fields = new Set(["question", ...Object.keys(this.#fields), "answer", "type"]);
    const labels = [...fields].map((field) => this.#label(field));
    this.#otherCells.append(...labels.filter((label) => !label.parentNode));
  }

  /** @param {string} field */
  #label(field) {
    const known = this.#labels.get(field);
    if (known) return known;
    const value = this.#fields[field] ?? "";
    const isLong = value.length > ONE_LINE_LENGTH || value.includes("\n");
    const input = isLong ? el("textarea", { value, rows: 3 }) : el("input", { value, autocomplete: "off" });
    input.addEventListener("input", () => this.#correct(field, input.value));
    const label = el("label", { className: "field" }, el("strong", {}, fieldName(field)), input);
    this.#labels.set(field, label);
    return label;
  }

  /** @type {(field: string, value: string) => void} */
  #correct(field, value) {
    const { sheet, row } = this.#entry;
    const fields = { ...this.#fields, [field]: value };
    (this.#draft.corrections[sheet] ??= {})[row] = fields;
  }
}

/** @type {Map<string, RowForm>} */
let forms = new Map();

export function clearProblems() {
  forms.clear();
  byId("problems").replaceChildren();
}

/**
 * @param {Draft} draft
 * @param {Entry[]} entries
 * @param {() => void} check Asks the server what it makes of the corrections.
 */
export function showProblems(draft, entries, check) {
  const before = forms;
  const list = byId("problems");
  forms = new Map();
  for (const entry of entries.filter(({ problem, fields }) => problem || Object.keys(fields).length)) {
    const key = `${entry.sheet} ${entry.row} ${Object.keys(entry.fields).length > 0}`;
    const form = before.get(key) ?? new RowForm(draft, entry, check);
    form.update(entry);
    forms.set(key, form);
  }
  const isSame = forms.size === before.size && [...forms.keys()].every((key) => before.has(key));
  if (!isSame) list.replaceChildren(...[...forms.values()].map((form) => form.element));
  show("problems-section", forms.size);
}
