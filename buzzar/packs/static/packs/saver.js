// Sends changes until the server has them. They wait in the browser's storage, so that the next
// page sends what this one could not. The server applies each only once, by its id.

import { isTemporary } from "../rooms/errors.js";
import { post } from "../rooms/http.js";
import { browserStorage, readSaved } from "../rooms/storage.js";
import { combine, newId } from "./changes.js";
import { limits, setup } from "./setup.js";

/** @import {Change, ServerState} from "./types.js" */
/** @typedef {Change & {id: string}} Numbered */

const DELAY_MS = 500;
const RETRY_MS = 3000;
/** Encoded, and well below the limit on a request. */
const MAX_BATCH_LENGTH = 600_000;
/** identity.js removes these when somebody else uses the browser. */
const KEY_PREFIX = `secret pack ${setup.uid} `;

/** Half of an emoji is no valid text, and the server would refuse it. */
const toJson = (/** @type {unknown} */ value) =>
  JSON.stringify(value, (_, each) => (typeof each === "string" ? each.replace(/\p{Surrogate}/gu, "\ufffd") : each));

/** @type {(key: string) => Numbered[]} */
function storedChanges(key) {
  const saved = readSaved(key, browserStorage);
  return Array.isArray(saved) ? saved.filter((change) => typeof change?.id === "string") : [];
}

export class Saver {
  /** @type {Numbered[]} */
  pending;
  /** @type {import("../rooms/errors.js").GamesiteError | null} Why the last attempt failed. */
  error = null;

  #sender = newId();
  #count = 0;
  #revision = setup.state.revision;
  /** The last change that may have reached the server, and so must stay as it is. */
  #lastSent = 0;
  /** @type {string[]} Where earlier pages left changes. */
  #inherited = browserStorage.keys().filter((key) => key.startsWith(KEY_PREFIX));
  #timer = 0;
  /** @type {Promise<void> | null} */
  #running = null;
  #onState;
  #onStatus;

  /**
   * @param {(state: ServerState) => void} onState
   * @param {() => void} onStatus
   */
  constructor(onState, onStatus) {
    this.#onState = onState;
    this.#onStatus = onStatus;
    this.pending = this.#inherited.flatMap(storedChanges);
    // Another tab has saved something, or the visitor comes or goes.
    addEventListener("storage", ({ key, newValue }) => key?.startsWith(KEY_PREFIX) && !newValue && this.sync());
    addEventListener("online", () => this.sync());
    addEventListener("focus", () => this.sync());
    document.addEventListener("visibilitychange", () => (!document.hidden || this.pending.length) && this.sync());
  }

  /** @param {Change[]} changes */
  add(changes) {
    for (const change of changes) {
      const last = this.#count > this.#lastSent ? this.pending.at(-1) : null;
      const both = last && combine(last, change);
      if (both) this.pending.pop();
      this.pending.push({ ...(both ?? change), id: `${this.#sender}-${++this.#count}` });
    }
    this.#store();
    this.#syncIn(DELAY_MS);
    this.#onStatus();
  }

  discard() {
    this.#settle(this.pending.length);
    this.#revision = -1;
    return this.sync();
  }

  /** Sends what is pending, and learns what changed elsewhere. It never rejects. */
  sync() {
    return (this.#running ??= this.#sendAll().finally(() => (this.#running = null)));
  }

  /** Resolves to whether all is saved. */
  async flush() {
    do await this.sync();
    while (this.pending.length && !this.error);
    return !this.pending.length;
  }

  /** @param {number} delay */
  #syncIn(delay) {
    if (this.#timer) return;
    this.#timer = setTimeout(() => {
      this.#timer = 0;
      this.sync();
    }, delay);
  }

  async #sendAll() {
    try {
      let hasMore;
      do {
        const batch = this.#nextBatch();
        hasMore = batch.length < this.pending.length;
        this.#lastSent = this.#count;
        const state = await post("save", { changes: toJson(batch), revision: String(this.#revision) });
        [this.#revision, this.error] = [state.revision, null];
        this.#settle(batch.length);
        this.#onState(state);
      } while (hasMore);
    } catch (error) {
      this.error = /** @type {any} */ (error);
    }
    if (this.pending.length && !this.isRefused) this.#syncIn(this.error ? RETRY_MS : DELAY_MS);
    this.#onStatus();
  }

  /** Waiting will not help. */
  get isRefused() {
    return this.error !== null && !isTemporary(this.error) && this.error.code !== "rate_limited";
  }

  #nextBatch() {
    const batch = this.pending.slice(0, limits.changes);
    let length = 0;
    return batch.filter(
      (change, index) => (length += encodeURIComponent(toJson(change)).length) < MAX_BATCH_LENGTH || !index,
    );
  }

  /** @param {number} count How many of the oldest need no sending any more. */
  #settle(count) {
    const settled = new Set(this.pending.splice(0, count).map(({ id }) => id));
    // Such a page may still be open, and have added more.
    for (const key of this.#inherited) {
      const stored = storedChanges(key);
      const left = stored.filter(({ id }) => !settled.has(id));
      if (!left.length) browserStorage.removeItem(key);
      else if (left.length < stored.length) browserStorage.setItem(key, toJson(left));
    }
    this.#store();
  }

  #store() {
    const own = this.pending.filter(({ id }) => id.startsWith(this.#sender));
    if (own.length) browserStorage.setItem(KEY_PREFIX + this.#sender, toJson(own));
    else browserStorage.removeItem(KEY_PREFIX + this.#sender);
  }
}
