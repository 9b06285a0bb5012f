// A moderator's word, above the page until it is dismissed.

import { byId, el, icon } from "./dom.js";
import { gettext } from "./text.js";

/** @type {Set<string>} The announcements come again with each change and each reconnection. */
let dismissed = new Set();

/** @type {(text: string, className: string) => HTMLElement} */
function notice(text, className) {
  const line = el("p", { className: `notice news ${className}` }, text);
  const onclick = () => {
    dismissed.add(text);
    line.remove();
  };
  line.append(el("button", { className: "icon-button", ariaLabel: gettext("Dismiss"), onclick }, icon("cross")));
  return line;
}

/**
 * Of the words to this player, only the latest still holds.
 * @param {string} _code
 * @param {string} text
 */
export function showNotice(_code, text) {
  const board = byId("announcements");
  board.querySelector(".personal")?.remove();
  board.append(notice(text, "personal"));
}

/** @param {string[]} texts All that are in force. */
export function showAnnouncements(texts) {
  const board = byId("announcements");
  dismissed = new Set(texts.filter((text) => dismissed.has(text)));
  const missing = new Set(texts.filter((text) => !dismissed.has(text)));
  for (const old of board.querySelectorAll(".news:not(.personal)")) {
    // One that came with the page has no button yet. The others stay, or they would be read out again.
    if (!old.querySelector("button") || !missing.delete(old.textContent ?? "")) old.remove();
  }
  board.append(...[...missing].map((text) => notice(text, "")));
}
