// The browser's storage, which may be blocked, full or missing.

/** @typedef {{getItem(key: string): string | null, setItem(key: string, value: string): void}} Store */

/**
 * A sandboxed frame throws at the mere mention of its storage, and Node has none.
 * @param {"localStorage" | "sessionStorage"} kind
 * @returns {Store}
 */
export function storageOrMemory(kind) {
  try {
    window[kind].getItem("");
    return window[kind];
  } catch {
    const memory = new Map();
    return { getItem: (key) => memory.get(key), setItem: (key, value) => memory.set(key, value) };
  }
}

export const browserStorage = storageOrMemory("localStorage");
export const tabStorage = storageOrMemory("sessionStorage");

/**
 * A game's own saves may have filled the storage, which must not keep its player out.
 * @param {Store} storage
 * @param {string} key
 * @param {string} value
 */
export function store(storage, key, value) {
  try {
    storage.setItem(key, value);
  } catch (error) {
    console.warn(error);
  }
}

/** @param {string} key Any script on this origin can have written anything there. */
export function readSaved(key) {
  try {
    return JSON.parse(tabStorage.getItem(key) ?? "");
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
  const clear = () => store(tabStorage, key, "");
  addEventListener("pagehide", () => store(tabStorage, key, JSON.stringify(getValue())), { signal });
  addEventListener("pageshow", clear, { signal });
  clear();
}
