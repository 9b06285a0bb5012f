// The phone's answer box. What is typed in it survives a reload, and is sent when the question closes.

import { byId, onSubmit, show, write } from "../rooms/dom.js";
import { root } from "../rooms/room-page.js";
import { readSaved, tabStorage } from "../rooms/storage.js";
import { gettext } from "../rooms/text.js";

/**
 * @typedef {import("./phone.js").PhoneView} PhoneView
 * @typedef {{serial: number, text: string, isSent: boolean}} Draft What the server may not have yet.
 */

const DRAFT = `quiz draft ${root.dataset.uid}`;

export class AnswerBox {
  #field = byId("answer", HTMLInputElement);
  #serial = -1;
  /** @type {Draft | null} */
  #draft = null;
  #phase = "";
  #send;

  /** @param {(text: string) => Promise<boolean>} send Resolves to whether the answer was accepted. */
  constructor(send) {
    this.#send = send;
    this.#field.addEventListener("input", () => {
      this.#keep({ serial: this.#serial, text: this.#field.value, isSent: false });
      this.#showLimit();
    });
    onSubmit("answer-panel", () => this.#submit());
  }

  /**
   * @param {PhoneView} view
   * @param {boolean} isTimeUp By this phone's countdown, which need not wait for the server.
   */
  show({ round, you, answerLength }, isTimeUp) {
    const field = this.#field;
    field.maxLength = answerLength;
    if (round.serial !== this.#serial) this.#begin(round.serial, you.answer ?? "");
    const [wasHidden, isOpen] = [byId("answer-panel").hidden, round.type === "Question" && round.open && !you.mark];
    show("answer-panel", isOpen);
    write("send", you.answer ? gettext("Change answer") : gettext("Send answer"));
    if (isOpen && wasHidden) field.focus();
    const phase = `${round.open} ${isTimeUp}`;
    if (phase !== this.#phase && (isTimeUp || !round.open)) this.#submit();
    this.#phase = phase;
  }

  /**
   * @param {number} serial
   * @param {string} stored
   */
  #begin(serial, stored) {
    const saved = readSaved(DRAFT);
    const draft = saved?.serial === serial && saved.text !== stored ? saved : null;
    this.#serial = serial;
    this.#field.value = draft?.text ?? stored;
    this.#keep(draft && { serial, text: this.#field.value, isSent: false });
    this.#showLimit();
    // A phone may discard a page without notice, and its outbox with it.
    if (draft?.isSent) this.#submit();
  }

  async #submit() {
    const draft = this.#draft;
    if (!draft?.text.trim() || draft.isSent) return;
    this.#keep(Object.assign(draft, { isSent: true }));
    // Some keyboards type past `maxLength`.
    const isAccepted = await this.#send([...draft.text.trim()].slice(0, this.#field.maxLength).join(""));
    if (this.#draft === draft) this.#keep(isAccepted ? null : { ...draft, isSent: false });
  }

  /** @param {Draft | null} draft */
  #keep(draft) {
    this.#draft = draft;
    tabStorage.setItem(DRAFT, JSON.stringify(draft));
  }

  #showLimit() {
    const { value, maxLength: max } = this.#field;
    write("answer-limit", value.length < max ? "" : gettext("An answer holds at most %(max)s characters.", { max }));
  }
}
