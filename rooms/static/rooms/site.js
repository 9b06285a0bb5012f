// What any page can ask for with a data attribute.

import "./dialogs.js";
import { byId } from "./dom.js";
import "./double-click.js";
import "./forms.js";
import "./notices.js";
import { formatTime, gettext } from "./text.js";
import "./time-zone.js";

const COPIED_MS = 2000;
const INPUT_METHOD_KEY_CODE = 229;

/**
 * Browsers keep a link's fragment from the server, so a secret in it has to be posted.
 * @param {HTMLInputElement} input
 */
function fillFromFragment(input) {
  if (!location.hash) return;
  input.value = location.hash.slice(1);
  // Going back must not submit it again.
  history.replaceState(null, "", location.pathname);
  if (input.dataset.fromFragment === "submit") input.form?.submit();
}

/**
 * The clipboard API is missing on a plain-HTTP address; this works everywhere.
 * @param {HTMLElement} button
 * @param {HTMLElement} source
 */
function copy(button, source) {
  if (source instanceof HTMLInputElement) source.select();
  else getSelection()?.selectAllChildren(source);
  if (!document.execCommand("copy")) return;
  button.textContent = gettext("Copied");
  setTimeout(() => (button.textContent = gettext("Copy")), COPIED_MS);
}

for (const input of document.querySelectorAll("input")) {
  if (input.dataset.fromFragment === undefined) continue;
  fillFromFragment(input);
  addEventListener("hashchange", () => fillFromFragment(input));
}

// On a first visit, the server does not know the reader's time zone.
for (const time of document.querySelectorAll("time")) {
  if (time.dataset.shows) time.textContent = formatTime(time.dateTime, time.dataset.shows);
}

// While an input method composes, as for Japanese, Enter and Escape are its own. Safari reports the
// last key after the composition has ended, and marks it only by its code.
addEventListener(
  "keydown",
  (event) => {
    const isTyping = event.target instanceof HTMLInputElement || event.target instanceof HTMLTextAreaElement;
    if (!isTyping || !(event.isComposing || event.keyCode === INPUT_METHOD_KEY_CODE)) return;
    event.stopImmediatePropagation();
    if (event.key === "Enter") event.preventDefault();
  },
  { capture: true },
);

document.addEventListener("click", ({ target }) => {
  const button = target instanceof Element && target.closest("button");
  if (button && button.dataset.copies) copy(button, byId(button.dataset.copies));
  if (button && "expands" in button.dataset) {
    button.setAttribute("aria-expanded", String(button.getAttribute("aria-expanded") !== "true"));
  }
});
