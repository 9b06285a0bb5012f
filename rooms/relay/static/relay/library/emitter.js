// A room's events.

/** @import * as Api from "./types.js" */

export class Emitter {
  /** @type {Map<string, Set<Function>>} */
  #listeners = new Map();
  /** @type {(() => void)[] | null} Events wait here until the game has had time to listen. */
  #held = [];
  #isChanged = false;

  /**
   * @param {string} name
   * @param {Function} listener
   */
  on(name, listener) {
    const listeners = this.#listeners.get(name) ?? new Set();
    this.#listeners.set(name, listeners.add(listener));
    return () => void listeners.delete(listener);
  }

  hold() {
    this.#held ??= [];
  }

  changed() {
    if (this.#isChanged) return;
    this.#isChanged = true;
    queueMicrotask(() => {
      this.#isChanged = false;
      this.emit("change");
    });
  }

  release() {
    for (const event of this.#held ?? []) event();
    this.#held = null;
  }

  /**
   * @template {keyof Api.Events} Name
   * @param {Name} name
   * @param {Api.Events[Name]} args
   */
  emit(name, ...args) {
    const run = () => {
      const listeners = [...(this.#listeners.get(name) ?? [])];
      if (name === "error" && !listeners.length) console.warn(...args);
      for (const listener of listeners) {
        try {
          listener(...args);
        } catch (error) {
          // The game's mistake is reported as any other, and leaves the room in order.
          queueMicrotask(() => {
            throw error;
          });
        }
      }
    };
    if (this.#held) this.#held.push(run);
    else run();
  }
}
