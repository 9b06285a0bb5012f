// A room's chat, on pages that have #chat-log, #chat-form and #chat-text.

import { appendToLog, byId, el, followOnResize, isInView } from "./dom.js";
import { sendOnSubmit } from "./message-field.js";

const PREVIEW_LINES = 3;
const PREVIEW_MS = 6000;

/** @typedef {{id: string, name: string, text: string, at: number}} Line */

export class Chat {
  #log;
  #preview;

  /**
   * @param {(text: string) => Promise<void>} send
   * @param {string} [prefix] Of the ids, for a page's second chat.
   */
  constructor(send, prefix = "") {
    this.send = send;
    this.#log = byId(`${prefix}chat-log`);
    // A screen reader hears the log itself.
    this.#preview = document.body.appendChild(el("div", { id: `${prefix}chat-preview`, className: "chat-preview", ariaHidden: "true" }));
    sendOnSubmit(`${prefix}chat-form`, `${prefix}chat-text`, (text) => this.send(text));
    followOnResize(this.#log);
  }

  /**
   * @param {Line} line
   * @param {boolean} [isNews] Then it is also shown over the page, if the log is out of view.
   */
  show({ id, name, text, at }, isNews = false) {
    const line = el("p", { className: "line" }, el("strong", {}, el("bdi", {}, name)), " ", el("bdi", {}, text));
    line.dataset.at = String(at);
    appendToLog(this.#log, line, id);
    if (!isNews || isInView(line)) return;
    const copy = /** @type {Element} */ (this.#preview.appendChild(line.cloneNode(true)));
    if (this.#preview.childElementCount > PREVIEW_LINES) this.#preview.firstElementChild?.remove();
    setTimeout(() => copy.remove(), PREVIEW_MS);
  }

  /** @param {string} text */
  note(text) {
    appendToLog(this.#log, el("p", { className: "muted" }, text));
  }

  /** @param {{chat: Line[], chat_since: number}} welcome Older lines stay: a restart has forgotten them. */
  replace({ chat: lines, chat_since: since }) {
    const missing = new Set(lines);
    // Those that are shown already stay too, or the log would scroll and be read out again.
    for (const old of this.#log.querySelectorAll("p")) {
      const at = Number(old.dataset.at);
      const same = [...missing].find((line) => line.at === at && line.id === old.dataset.member);
      if (same) missing.delete(same);
      else if (at >= since) old.remove();
    }
    for (const line of missing) this.show(line);
  }
}
