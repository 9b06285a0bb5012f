// The phone's keys for a number. An iPhone's own numeric keyboard has no minus.

import { byId, el } from "../rooms/dom.js";
import { gettext } from "../rooms/text.js";
import { DECIMAL_SIGN } from "./answer-box.js";

const field = byId("answer", HTMLInputElement);

/**
 * @param {string} face
 * @param {(text: string) => string} change
 * @param {string} [label]
 */
function key(face, change, label) {
  const onclick = () => {
    field.value = change(field.value).slice(0, field.maxLength);
    field.dispatchEvent(new Event("input"));
  };
  const button = el("button", { type: "button", className: "button key", onclick }, face);
  if (label) button.setAttribute("aria-label", label);
  // The box keeps the focus, so that a real keyboard can go on typing.
  button.addEventListener("mousedown", (event) => event.preventDefault());
  return button;
}

/** @param {string} digits */
const digitKeys = (digits) => [...digits].map((digit) => key(digit, (text) => text + digit));

export function buildKeypad() {
  byId("keypad").append(
    ...digitKeys("123"),
    key("⌫", (text) => text.slice(0, -1), gettext("Delete")),
    ...digitKeys("456"),
    key("+/−", (text) => (/^[-−]/.test(text) ? text.slice(1) : `-${text}`), gettext("Plus or minus")),
    ...digitKeys("789"),
    key(DECIMAL_SIGN, (text) => (text.includes(DECIMAL_SIGN) ? text : text + DECIMAL_SIGN), gettext("Decimal sign")),
    ...digitKeys("0"),
  );
}
