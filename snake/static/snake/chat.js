// Moves the keyboard between the board and the chat.

import { byId } from "../rooms/dom.js";

/** @param {HTMLElement} board */
export function listenForChatKeys(board) {
  const input = byId("chat-text");
  byId("chat-form").addEventListener("submit", () => board.focus());
  input.addEventListener("keydown", ({ key }) => key === "Escape" && board.focus());
  addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || (event.target !== board && event.target !== document.body)) return;
    event.preventDefault();
    input.focus();
  });
}
