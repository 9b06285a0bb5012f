// A state that players share, and the patches that change it.

/** @import * as Api from "../gamesite.js" */

/** What the room has confirmed, with our own unconfirmed changes on top. */
export class SharedState {
  /** @type {Api.Patch} */
  confirmed = {};
  /** @type {Api.State} */
  view = Object.freeze({});
  /** @type {Map<string, Api.Json>} Equal to the view, but mostly with the confirmed objects. */
  #latest = new Map();

  /** @param {Api.Patch} patch */
  confirm(patch) {
    this.confirmed = patched(this.confirmed, [patch]);
  }

  /**
   * @param {Api.Patch[]} unconfirmed
   * @returns {Api.State | null} What has changed in the view.
   */
  refresh(unconfirmed) {
    const before = this.#latest;
    const after = new Map(Object.entries(patched(this.confirmed, unconfirmed)));
    this.#latest = after;
    const changes = [];
    for (const key of new Set([...before.keys(), ...after.keys()])) {
      const [old, value] = [before.get(key), after.get(key) ?? null];
      if (old !== value && JSON.stringify(old) !== JSON.stringify(value)) changes.push([key, value]);
    }
    if (!changes.length) return null;
    const patch = Object.fromEntries(changes);
    this.view = Object.freeze(patched(this.view, [patch]));
    return patch;
  }
}

/**
 * @param {Api.State} state
 * @param {Api.Patch[]} patches
 */
function patched(state, patches) {
  const merged = new Map([state, ...patches].flatMap((each) => Object.entries(each)));
  return Object.fromEntries([...merged].filter(([, value]) => value !== null).map(frozen));
}

/**
 * A value that was changed in place would differ from everybody else's.
 * @template T
 * @param {T} value
 */
function frozen(value) {
  if (typeof value === "object" && !Object.isFrozen(value)) {
    Object.values(Object.freeze(/** @type {object} */ (value))).forEach(frozen);
  }
  return value;
}

/**
 * @param {any} frame
 * @param {any} earlier
 */
export function supersedes(frame, earlier) {
  const isAlike = ["t", "player", "term"].every((field) => frame[field] === earlier[field]);
  const isOverwritten = (/** @type {string} */ key) => Object.hasOwn(frame.patch, key);
  return isAlike && frame.t === "set" && Object.keys(earlier.patch).every(isOverwritten);
}

/** @param {Api.Patch} patch */
export function withNulls(patch) {
  if (typeof patch !== "object" || patch === null || Array.isArray(patch)) {
    throw new TypeError("setState takes an object, such as { score: 1 }.");
  }
  return Object.fromEntries(Object.entries(patch).map(([key, value]) => [key, value ?? null]));
}
