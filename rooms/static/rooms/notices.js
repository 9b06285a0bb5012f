// A moderator's word, above the page until it is dismissed.

import { byId, el, icon } from "./dom.js";
import { readSaved, tabStorage } from "./storage.js";
import { gettext } from "./text.js";

const DISMISSED = "dismissed announcements";

const board = byId("announcements");
const announcements = () => [...board.querySelectorAll(".news:not(.personal)")];
/** @type {() => string[]} Announcements come again with each page and each reconnection. */
const dismissed = () => readSaved(DISMISSED) ?? [];

/** @type {(text: string, isPersonal: boolean) => HTMLElement} */
function notice(text, isPersonal) {
  const line = el("p", { className: `notice news ${isPersonal ? "personal" : ""}` }, text);
  const onclick = () => {
    if (!isPersonal) tabStorage.setItem(DISMISSED, JSON.stringify([...dismissed(), text]));
    line.remove();
  };
  line.append(el("button", { className: "icon-button", ariaLabel: gettext("Dismiss"), onclick }, icon("cross")));
  return line;
}

/**
 * Of the words to this player, only the latest still holds.
 * @param {string} text
 */
export function showNotice(text) {
  board.querySelector(".personal")?.remove();
  board.append(notice(text, true));
}

/** @param {string[]} texts All that are in force. Those already shown stay, so that none is read out again. */
export function showAnnouncements(texts) {
  const hidden = dismissed();
  const missing = new Set(texts.filter((text) => !hidden.includes(text)));
  for (const old of announcements()) if (!missing.delete(old.textContent ?? "")) old.remove();
  board.append(...[...missing].map((text) => notice(text, false)));
}

// Those that came with the page get their button.
const rendered = announcements();
for (const each of rendered) each.remove();
showAnnouncements(rendered.map((each) => each.textContent ?? ""));
