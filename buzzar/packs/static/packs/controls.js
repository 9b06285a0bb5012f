// The editor's buttons and fields. A control's `name` finds it again after its form is redrawn.

import { el } from "../rooms/dom.js";
import { gettext } from "../rooms/text.js";
import { echoNumber, localNumber, parseNumber } from "./numbers.js";
import { limits } from "./setup.js";

/** @param {string} name Drawn by editor.css. */
export const symbol = (name) => el("span", { className: `symbol symbol-${name}` });

/** @type {(name: string, text: string, onclick: () => unknown, className?: string) => HTMLButtonElement} */
export const button = (name, text, onclick, className = "") =>
  el("button", { type: "button", name, className: `button small ${className}`, onclick }, text);

/** @type {(name: string, picture: string, label: string, onclick: () => unknown) => HTMLButtonElement} */
export function iconButton(name, picture, label, onclick) {
  const control = el(
    "button",
    { type: "button", name, className: "icon-button", title: label, onclick },
    symbol(picture),
  );
  control.setAttribute("aria-label", label);
  return control;
}

/**
 * @param {string} label
 * @param {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} control
 * @param {string | HTMLElement} [help]
 */
export function field(label, control, help) {
  control.id = `question-${control.name}`;
  const note = typeof help === "string" ? el("p", { className: "help" }, help) : help;
  if (note) control.setAttribute("aria-describedby", (note.id = `${control.id}-help`));
  return el("div", { className: "field" }, el("label", { htmlFor: control.id }, label), control, note);
}

/** @type {(name: string, value: string, onInput: (value: string) => void) => HTMLInputElement} */
export function textInput(name, value, onInput) {
  const input = el("input", { name, value, maxLength: limits.option, dir: "auto", autocomplete: "off" });
  input.oninput = () => onInput(input.value);
  return input;
}

/** @param {HTMLTextAreaElement} area On the page. */
export function fitHeight(area) {
  if (area.scrollHeight > area.clientHeight) area.style.height = `${area.scrollHeight + 2}px`;
}

/** @type {(name: string, value: string, onInput: (value: string) => void) => HTMLTextAreaElement} */
export function textArea(name, value, onInput) {
  const area = el("textarea", { name, value, maxLength: limits.text, rows: 2, dir: "auto" });
  area.oninput = () => {
    fitHeight(area);
    onInput(area.value);
  };
  return area;
}

/** @type {(name: string, label: string, checked: boolean, onChange: (checked: boolean) => void, type?: string) => HTMLElement} */
export function checkbox(name, label, checked, onChange, type = "checkbox") {
  const input = el("input", { type, name, checked, value: label, onchange: () => onChange(input.checked) });
  return el("label", { className: "choice" }, input, label);
}

/**
 * Says how it has read the number. Text that is none is saved as typed, and the question is unfinished.
 * @param {string} name
 * @param {string} label
 * @param {string} stored
 * @param {(stored: string) => void} onInput
 */
export function numberField(name, label, stored, onInput) {
  const echo = el("p", { className: "help" });
  echo.setAttribute("aria-live", "polite");
  /** @param {string} text */
  function read(text) {
    const number = parseNumber(text);
    const isWrong = number === null && text.trim() !== "";
    input.setAttribute("aria-invalid", String(isWrong));
    if (number !== null) echo.textContent = gettext("Understood as %(number)s", { number: echoNumber(number) });
    else echo.textContent = isWrong ? gettext("That is not a number.") : "";
    return number ?? text.trim();
  }
  // No `inputMode`: an iPhone's number pad has no minus sign.
  const input = textInput(name, localNumber(stored), (text) => onInput(read(text).slice(0, limits.option)));
  read(input.value);
  return field(label, input, echo);
}

/**
 * @param {"seconds" | "points"} name
 * @param {string} label
 * @param {number} value
 * @param {(value: number) => void} onInput
 */
export function countField(name, label, value, onInput, help = "") {
  const note = el("p", { className: "help" }, help);
  note.setAttribute("aria-live", "polite");
  const input = textInput(name, name === "seconds" && !value ? "" : String(value), (text) => {
    const count = Number(parseNumber(text.trim() || "0") ?? NaN);
    const isValid = Number.isInteger(count) && count >= 0 && count <= limits[name];
    if (isValid) onInput((value = Math.abs(count)));
    input.setAttribute("aria-invalid", String(!isValid));
    note.className = isValid ? "help" : "error";
    const params = { max: limits[name], value };
    note.textContent = isValid
      ? help
      : gettext("Type a whole number up to %(max)s. Until then it is %(value)s.", params);
  });
  input.inputMode = "numeric";
  return field(label, input, note);
}
