// Announcements and notices. They stay in view above the page until they are dismissed.

import { byId, el, icon } from "./dom.js";
import { readSaved, tabStorage } from "./storage.js";
import { gettext } from "./text.js";

const DISMISSED = "dismissed announcements";
const POLL_MS = 15_000;

const board = byId("announcements");
const announcements = () => [...board.querySelectorAll(".news:not(.personal)")];
/** @type {() => string[]} Announcements come again with each page and each reconnection. */
const dismissed = () => readSaved(DISMISSED) ?? [];
let isPushed = false;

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
 * @param {string} text For this player alone.
 * @param {string} [topic] Of the notices on one topic, only the latest still holds.
 */
export function showNotice(text, topic = "moderation") {
  const line = notice(text, true);
  line.dataset.topic = topic;
  board.querySelector(`[data-topic="${topic}"]`)?.remove();
  board.append(line);
}

/** @param {string} text Empty if there is no problem. */
export function showDatabaseProblem(text) {
  const shown = document.getElementById("database-problem");
  if ((shown?.textContent ?? "") === text) return;
  shown?.remove();
  if (text) board.prepend(el("p", { id: "database-problem", className: "notice bad" }, text));
}

/** @param {string[]} texts All that are in force. Those already shown stay, so that none is read out again. */
export function showAnnouncements(texts) {
  const hidden = dismissed();
  const missing = new Set(texts.filter((text) => !hidden.includes(text)));
  for (const old of announcements()) if (!missing.delete(old.textContent ?? "")) old.remove();
  board.append(...[...missing].map((text) => notice(text, false)));
}

/** @param {boolean} pushed Whether a socket keeps the notices up to date. */
export function setPushed(pushed) {
  isPushed = pushed;
}

/** A page without a socket asks whether what it shows still holds. */
async function poll() {
  if (isPushed || document.hidden || !board.querySelector(".notice:not(.personal)")) return;
  // If the site cannot be reached, the next poll tries again.
  const current = await fetch(board.dataset.source ?? "").then((response) => response.json()).catch(() => null);
  if (!current?.announcements || isPushed) return;
  showAnnouncements(current.announcements);
  showDatabaseProblem(current.database_problem);
}

setInterval(poll, POLL_MS);
document.addEventListener("visibilitychange", poll);

// Those that came with the page get their button.
const rendered = announcements();
for (const each of rendered) each.remove();
showAnnouncements(rendered.map((each) => each.textContent ?? ""));
