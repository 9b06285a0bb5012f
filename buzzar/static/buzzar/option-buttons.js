// The phone's buttons for a question with options. A half-made choice survives a reload.

import { byId, el, onClick, refill, show } from "../rooms/dom.js";
import { root } from "../rooms/room-page.js";
import { readSaved, tabStorage } from "../rooms/storage.js";
import { gettext, ordinal } from "../rooms/text.js";
import { answerText, optionClass, optionShape, shapeName } from "./options.js";

/** @typedef {import("./phone.js").PhoneView} PhoneView */

const DRAFT = `quiz choices ${root.dataset.uid}`;
// Longer options get a row each, and then a smaller type.
const SHORT_OPTION = 22;
const LONG_OPTION = 60;

export class OptionButtons {
  #serial = -1;
  /** @type {import("./options.js").Prepared | null} Null while there is nothing to pick. */
  #question = null;
  /** @type {number[]} */
  #stored = [];
  /** @type {number[] | null} What is picked here, until the server shows the same. */
  #draft = null;
  #waiting = 0;
  #wasRunning = false;
  #send;
  #onChange;

  /**
   * @param {(choices: number[]) => Promise<boolean>} send Resolves to whether the answer was accepted.
   * @param {() => void} onChange
   */
  constructor(send, onChange) {
    this.#send = send;
    this.#onChange = onChange;
    onClick("clear-order", () => this.#pick([]));
  }

  /** In the order of the taps. */
  get picks() {
    return this.#draft ?? this.#stored;
  }

  get isHalfMade() {
    return this.#draft !== null && !this.#isWhole(this.#draft);
  }

  /**
   * @param {PhoneView} view
   * @param {boolean} isVisible
   * @param {boolean} isTimeUp By this phone's countdown, which need not wait for the server.
   */
  show({ round, prepared, you }, isVisible, isTimeUp) {
    [this.#question, this.#stored] = [prepared?.options.length && !round.skipped ? prepared : null, you.choices];
    if (round.serial !== this.#serial) this.#begin(round);
    const isRunning = round.open && !isTimeUp;
    const hasEnded = this.#wasRunning && !isRunning;
    this.#wasRunning = isRunning;
    if (hasEnded) this.#finishOrder();
    const isStored = this.#draft?.length && String(this.#draft) === String(this.#stored);
    if (this.#draft && !this.#waiting && (isStored || !round.open)) this.#keep(null);

    const question = isVisible ? this.#question : null;
    show("options", question);
    show("clear-order", question?.kind === "order" && round.open);
    byId("clear-order", HTMLButtonElement).disabled = !this.picks.length;
    if (question) this.#showButtons(question, round.open, you.bluff?.option);
  }

  /**
   * @param {import("./options.js").Prepared} question
   * @param {boolean} isOpen
   * @param {number | null} [own] The player's own bluff, which they cannot pick.
   */
  #showButtons({ kind, options, needsAll }, isOpen, own) {
    const [list, longest] = [byId("options"), Math.max(...options.map((each) => each.length))];
    list.classList.toggle("in-pairs", kind !== "order" && options.length > 3 && longest <= SHORT_OPTION);
    list.classList.toggle("roomy", kind !== "order" && options.length <= 3 && longest <= SHORT_OPTION);
    list.classList.toggle("wordy", longest > (kind === "bluff" ? SHORT_OPTION : LONG_OPTION));
    list.classList.toggle("of-bluffs", kind === "bluff");
    list.classList.toggle("settled", !isOpen || (this.picks.length > 0 && kind !== "order" && !needsAll));
    const buttons = options.map((text, index) => {
      const [place, canPick] = [this.picks.indexOf(index) + 1, isOpen && index !== own && text !== ""];
      const button = el(
        "button",
        { id: `option-${index}`, className: `option ${optionClass(index)}`, onclick: () => canPick && this.#tap(index) },
        optionShape(index),
        el("span", { className: "visually-hidden" }, `${shapeName(index)}: `),
        el("bdi", {}, answerText(kind, text), index === own && el("small", {}, gettext("Your bluff"))),
        place > 0 && el("span", { className: "picked" }, kind === "order" ? ordinal(place) : "✓"),
      );
      button.setAttribute("aria-pressed", String(place > 0));
      button.setAttribute("aria-disabled", String(!canPick));
      button.classList.toggle("is-out", index === own || !text);
      return button;
    });
    refill(list, buttons);
  }

  /** @param {import("./quiz-client.js").Round} round */
  #begin({ serial, open }) {
    const saved = readSaved(DRAFT);
    [this.#serial, this.#wasRunning] = [serial, false];
    this.#keep(open && saved?.serial === serial ? saved.picks : null);
    // A phone may discard a page without notice, and its outbox with it.
    if (this.#draft && String(this.#draft) !== String(this.#stored)) this.#pick(this.#draft);
  }

  /** @param {number} index */
  #tap(index) {
    const { picks } = this;
    const toggled = picks.includes(index) ? picks.filter((each) => each !== index) : [...picks, index];
    if (this.#question?.kind === "order") this.#pick(toggled);
    else if (this.#question?.needsAll) this.#pick(toggled.sort((one, other) => one - other));
    else if (picks[0] !== index) this.#pick([index]);
  }

  /** With one item left to place, the order is clear. */
  #finishOrder() {
    if (this.#question?.kind !== "order" || this.#stored.length || !this.#draft) return;
    const left = [...this.#question.options.keys()].filter((index) => !this.picks.includes(index));
    if (left.length === 1) this.#pick([...this.picks, ...left]);
  }

  /** @param {number[]} picks */
  async #pick(picks) {
    this.#keep(picks);
    if (this.#isWhole(picks)) {
      this.#waiting += 1;
      const isAccepted = await this.#send(picks);
      this.#waiting -= 1;
      if (!isAccepted && this.#draft === picks) this.#keep(null);
    }
    this.#onChange();
  }

  /** @param {number[]} picks */
  #isWhole({ length }) {
    return this.#question?.kind === "order" ? length === this.#question.options.length : length > 0;
  }

  /** @param {number[] | null} picks */
  #keep(picks) {
    this.#draft = picks;
    tabStorage.setItem(DRAFT, JSON.stringify({ serial: this.#serial, picks }));
  }
}
