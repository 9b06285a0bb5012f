// A state that players share, and the patches that change it.

import { exactJson, frozen } from "./values.js";

/** @import * as Api from "./types.js" */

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
      if (!Object.is(old, value) && exactJson.stringify(old ?? null) !== exactJson.stringify(value)) changes.push([key, value]);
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

/** @param {Api.Patch} patch */
export function withNulls(patch) {
  if (typeof patch !== "object" || patch === null || Array.isArray(patch)) {
    throw new TypeError("A state change, and its `if`, must be an object such as { score: 1 }.");
  }
  return Object.fromEntries(Object.entries(patch).map(([key, value]) => [key, value ?? null]));
}
