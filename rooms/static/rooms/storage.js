// The browser's storage, which may be blocked, full or missing. No other file touches it.

/** Never throws. What the browser will not store is kept in memory, for the life of the page. */
export class SafeStorage {
  /** @type {Map<string, string>} */
  #unstored = new Map();
  #open;

  /** @param {() => Storage} open A sandboxed frame throws at the mere mention of its storage, and Node has none. */
  constructor(open = () => window.localStorage) {
    this.#open = open;
  }

  /** @param {string} key */
  getItem(key) {
    return this.#unstored.get(key) ?? this.#attempt((storage) => storage.getItem(key)) ?? null;
  }

  /**
   * @param {string} key
   * @param {string} value
   */
  setItem(key, value) {
    try {
      this.#open().setItem(key, value);
      this.#unstored.delete(key);
    } catch {
      // Or the next page would take the older value for the latest.
      this.removeItem(key);
      this.#unstored.set(key, value);
    }
  }

  /** @param {string} key */
  removeItem(key) {
    this.#unstored.delete(key);
    this.#attempt((storage) => storage.removeItem(key));
  }

  keys() {
    return [...(this.#attempt(Object.keys) ?? []), ...this.#unstored.keys()];
  }

  /**
   * @template T
   * @param {(storage: Storage) => T} action
   */
  #attempt(action) {
    try {
      return action(this.#open());
    } catch {
      return null;
    }
  }
}

export const browserStorage = new SafeStorage();
export const tabStorage = new SafeStorage(() => window.sessionStorage);

/**
 * @param {string} key Any script on this origin can have written anything there.
 * @param {SafeStorage} storage
 */
export function readSaved(key, storage = tabStorage) {
  try {
    return JSON.parse(storage.getItem(key) ?? "");
  } catch {
    return null;
  }
}

/**
 * Stores a value only while the page is away, so that a reload finds it and a duplicated tab does not.
 * @param {string} key
 * @param {() => unknown} getValue
 * @param {AbortSignal} [signal]
 */
export function keepOverReload(key, getValue, signal) {
  if (!globalThis.document) return;
  const clear = () => tabStorage.removeItem(key);
  addEventListener("pagehide", () => tabStorage.setItem(key, JSON.stringify(getValue())), { signal });
  addEventListener("pageshow", clear, { signal });
  clear();
}
