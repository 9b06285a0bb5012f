import { appendToLog, byId, el, toast } from "../rooms/dom.js";
import { gettext } from "../rooms/text.js";

const log = byId("chat-log");
const input = byId("chat-text", HTMLInputElement);

/** @param {{payload: string, name?: string, joined?: string, left?: string}} message */
export function showChat({ payload, name, joined, left }) {
  if (joined) showNote(gettext("%(name)s joined", { name: joined }));
  else if (left) showNote(gettext("%(name)s left", { name: left }));
  else {
    const speaker = el("strong", {}, el("bdi", {}, name ?? gettext("Announcement")));
    appendToLog(log, el("p", {}, speaker, " ", el("bdi", {}, payload)));
  }
}

/** @param {string} text */
export function showNote(text) {
  appendToLog(log, el("p", { className: "muted" }, text));
}

/**
 * @param {(text: string) => boolean} send
 * @param {HTMLElement} board Gets the keys back after a line.
 */
export function listenForChat(send, board) {
  byId("chat-form").addEventListener("submit", (event) => {
    event.preventDefault();
    const text = input.value.trim();
    if (text && !send(text)) return toast(gettext("Not sent: there is no connection."));
    input.value = "";
    board.focus();
  });
  input.addEventListener("keydown", ({ key }) => key === "Escape" && board.focus());
  addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || (event.target !== board && event.target !== document.body)) return;
    event.preventDefault();
    input.focus();
  });
}
