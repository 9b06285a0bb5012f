// A moderator's word, above the page until it is dismissed.

import { byId, el, icon } from "./dom.js";
import { gettext } from "./text.js";

/** @type {Set<string>} An announcement comes again with each reconnection. */
const dismissed = new Set();

/**
 * @param {string} code
 * @param {string} text
 */
export function showNotice(code, text) {
  const board = byId("announcements");
  const isAnnouncement = code === "announcement";
  if (isAnnouncement && dismissed.has(text)) return;
  for (const old of [...board.children]) {
    // Of the words to this player, only the latest still holds.
    if (old.textContent === text || (!isAnnouncement && old.matches(".personal"))) old.remove();
  }
  const notice = el("p", { className: `notice news ${isAnnouncement ? "" : "personal"}` }, text);
  const onclick = () => {
    dismissed.add(text);
    notice.remove();
  };
  const dismiss = { className: "icon-button", ariaLabel: gettext("Dismiss"), onclick };
  notice.append(el("button", dismiss, icon("cross")));
  board.append(notice);
}
