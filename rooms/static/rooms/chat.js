// A room's chat, on pages that have #chat-log, #chat-form and #chat-text.

import { appendToLog, byId, el, onSubmit, toast } from "./dom.js";

export class Chat {
  #log = byId("chat-log");

  /** @param {(text: string) => Promise<void>} send */
  constructor(send) {
    this.send = send;
    const input = byId("chat-text", HTMLInputElement);
    onSubmit("chat-form", () => {
      const text = input.value.trim();
      input.value = "";
      if (!text) return;
      this.send(text).catch((error) => {
        input.value ||= text;
        toast(error.message);
      });
    });
  }

  /** @param {{id: string, name: string, text: string}} line */
  show({ id, name, text }) {
    const line = el("p", { className: "line" }, el("strong", {}, el("bdi", {}, name)), " ", el("bdi", {}, text));
    appendToLog(this.#log, line, id);
  }

  /** @param {string} text */
  note(text) {
    appendToLog(this.#log, el("p", { className: "muted" }, text));
  }

  /** @param {{id: string, name: string, text: string}[]} lines All that the server still has. */
  replace(lines) {
    for (const old of this.#log.querySelectorAll("[data-member]")) old.remove();
    for (const line of lines) this.show(line);
  }
}
