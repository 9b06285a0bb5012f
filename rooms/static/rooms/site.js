// What any page can ask for with a data attribute.

import "./dialogs.js";
import { byId } from "./dom.js";
import "./double-click.js";
import "./forms.js";
import "./notices.js";
import { formatTime, gettext } from "./text.js";

const COPIED_MS = 2000;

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

// The server does not know the reader's time zone.
for (const time of document.querySelectorAll("time")) {
  if (time.dataset.shows) time.textContent = formatTime(time.dateTime, time.dataset.shows);
}

document.addEventListener("click", ({ target }) => {
  const button = target instanceof Element && target.closest("button");
  if (button && button.dataset.copies) copy(button, byId(button.dataset.copies));
  if (button && "expands" in button.dataset) {
    button.setAttribute("aria-expanded", String(button.getAttribute("aria-expanded") !== "true"));
  }
});
