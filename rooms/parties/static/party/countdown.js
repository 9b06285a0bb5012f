// A line of text that counts seconds down.

const TICK_MS = 200;

export class Countdown {
  #element;
  #timer = 0;

  /** @param {HTMLElement} element */
  constructor(element) {
    this.#element = element;
  }

  /**
   * @param {number | null | undefined} seconds Without them, the line is hidden.
   * @param {(seconds: number) => string} text
   */
  show(seconds, text) {
    clearInterval(this.#timer);
    this.#element.hidden = typeof seconds !== "number";
    if (typeof seconds !== "number") return;
    const end = performance.now() + seconds * 1000;
    const tick = () => (this.#element.textContent = text(Math.max(1, Math.ceil((end - performance.now()) / 1000))));
    tick();
    this.#timer = setInterval(tick, TICK_MS);
  }
}
