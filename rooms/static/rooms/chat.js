// A room's chat, on pages that have #chat-log, #chat-form and #chat-text.

import { appendToLog, byId, el, onSubmit, toast } from "./dom.js";

/** @typedef {{id: string, name: string, text: string, at: number}} Line */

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

  /** @param {Line} line */
  show({ id, name, text, at }) {
    const line = el("p", { className: "line" }, el("strong", {}, el("bdi", {}, name)), " ", el("bdi", {}, text));
    line.dataset.at = String(at);
    appendToLog(this.#log, line, id);
  }

  /** @param {string} text */
  note(text) {
    appendToLog(this.#log, el("p", { className: "muted" }, text));
  }

  /** @param {{chat: Line[], chat_since: number}} welcome Older lines stay: a restart has forgotten them. */
  replace({ chat: lines, chat_since: since }) {
    for (const old of this.#log.querySelectorAll("p")) if (Number(old.dataset.at) >= since) old.remove();
    for (const line of lines) this.show(line);
  }
}
