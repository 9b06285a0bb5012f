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
// As the server reads numbers: see buzzar/rules/numbers.py.
const MAX_NUMBER_LENGTH = 40;
/** The phone's own, which tells the server whether 1.000 is one or a thousand. */
export const DECIMAL_SIGN = (0.5).toLocaleString().includes(",") ? "," : ".";

export class AnswerBox {
  #field = byId("answer", HTMLInputElement);
  #serial = -1;
  /** @type {Draft | null} */
  #draft = null;
  #phase = "";
  #isNumber = false;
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
  show({ round, prepared, you, answerLength }, isTimeUp) {
    const field = this.#field;
    const isTyped = round.type === "Question" && !prepared?.options.length;
    this.#isNumber = prepared?.kind === "number";
    field.maxLength = this.#isNumber ? MAX_NUMBER_LENGTH : answerLength;
    // A number has the page's own keypad.
    field.inputMode = this.#isNumber ? "none" : "text";
    byId("answer-panel").classList.toggle("numeric", this.#isNumber);
    const stored = this.#isNumber ? you.answer?.replace(".", DECIMAL_SIGN) : you.answer;
    if (round.serial !== this.#serial) this.#begin(round.serial, stored ?? "");
    const [wasHidden, isOpen] = [byId("answer-panel").hidden, isTyped && round.open && !you.mark && !you.bluff?.removed];
    show("answer-panel", isOpen);
    if (you.bluff) write("send", you.answer ? gettext("Change bluff") : gettext("Send bluff"));
    else write("send", you.answer ? gettext("Change answer") : gettext("Send answer"));
    field.placeholder = you.bluff ? gettext("Your false answer") : gettext("Your answer");
    if (isOpen && wasHidden) field.focus();
    const phase = `${round.open} ${isTimeUp}`;
    const hasEnded = phase !== this.#phase && (isTimeUp || !round.open);
    this.#phase = phase;
    if (hasEnded && !round.skipped && !prepared?.marked) this.#submit();
  }

  /** @param {string} reason Why what is in the box was refused. */
  askForAnother(reason) {
    write("answer-limit", reason);
    byId("answer-limit").classList.add("error");
    this.#keep(null);
    this.#field.focus();
    this.#field.select();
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
    const text = this.#isNumber ? draft.text.trim().replace(/(\d)[.,]$/, "$1") : draft.text.trim();
    // Some keyboards type past `maxLength`.
    const isAccepted = await this.#send([...text].slice(0, this.#field.maxLength).join(""));
    if (this.#draft === draft) this.#keep(isAccepted ? null : { ...draft, isSent: false });
  }

  /** @param {Draft | null} draft */
  #keep(draft) {
    this.#draft = draft;
    tabStorage.setItem(DRAFT, JSON.stringify(draft));
  }

  #showLimit() {
    const { value, maxLength: max } = this.#field;
    byId("answer-limit").classList.remove("error");
    write("answer-limit", value.length < max ? "" : gettext("An answer holds at most %(max)s characters.", { max }));
  }
}
