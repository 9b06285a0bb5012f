// What a page or the library has yet to get an answer to.

import { GamesiteError } from "./errors.js";

const MAX_REQUESTS = 5000;
const MAX_BYTES = 4 * 1024 * 1024;
// Kept free in a frame for the request's number.
const NUMBER_BYTES = 24;

/**
 * Half an emoji, as slice() can make, becomes U+FFFD: it cannot be stored.
 * @param {unknown} value
 */
export const toJson = (value) =>
  JSON.stringify(value).replace(/\\\\|\\ud[89a-f]../g, (found) => (found[2] ? "\ufffd" : found));

/** @param {string} text */
export const sizeOf = (text) => new TextEncoder().encode(text).length;

/** @param {string} json */
function depthOf(json) {
  let [depth, deepest] = [0, 0];
  for (const character of json.replace(/\\./g, "").replace(/"[^"]*"|[^"[\]{}]+/g, "")) {
    depth += "[{".includes(character) ? 1 : -1;
    deepest = Math.max(deepest, depth);
  }
  return deepest;
}

/**
 * @typedef {object} Request
 * @property {any} frame Without its number.
 * @property {string} json
 * @property {Uint8Array} [payload] What follows the JSON in a binary frame.
 * @property {number} bytes
 * @property {number} n 0 until it is sent.
 * @property {Promise<any>} answer
 * @property {(error?: GamesiteError, result?: unknown) => void} settle
 *
 * @typedef {{stringify: (value: unknown) => string, parse: (json: string) => any}} Format
 */

/** Keeps each request until the room has answered it, and stays within the socket's rates. */
export class Outbox {
  /** @type {Request[]} */
  requests = [];
  /** @type {Record<string, number>} */
  limits = {};
  #send;
  #format;
  /** @type {Map<unknown, string>} Frames that get no answer, and that a later one replaces. */
  #latest = new Map();
  #isTurnOfLatest = false;
  #isLive = false;
  #bytes = 0;
  #sent = 0;
  #n = 0;
  #timer = 0;
  /** When the buckets of messages and of bytes will be full again. */
  #fullAt = [0, 0];

  /**
   * @param {(text: string, payload?: Uint8Array) => void} send
   * @param {Format} format
   */
  constructor(send, format = { stringify: toJson, parse: JSON.parse }) {
    this.#send = send;
    this.#format = format;
  }

  /**
   * @param {object} content
   * @param {(frame: any, last: any) => boolean} [supersedes] Whether it makes an unsent one needless.
   * @param {Uint8Array} [payload]
   */
  add(content, supersedes, payload) {
    const json = this.#format.stringify(content);
    const bytes = this.measure(json, payload);
    if (this.requests.length >= MAX_REQUESTS || this.#bytes + bytes > MAX_BYTES) {
      throw new GamesiteError("outbox_full", "Too much is waiting to be sent.");
    }
    // Parsed again, so that it is what the others will get, whatever becomes of the original.
    const frame = this.#format.parse(json);
    const last = this.requests.at(-1);
    const replaced = last && !last.n && supersedes?.(frame, last.frame) && this.requests.pop();
    const { answer, settle } = replaced || newAnswer();
    this.#bytes += bytes - (replaced ? replaced.bytes : 0);
    this.requests.push({ frame, json, payload, bytes, n: 0, answer, settle });
    this.#flush();
    return answer;
  }

  /**
   * @param {string} json
   * @param {Uint8Array} [payload]
   * @throws {GamesiteError} If the server would not take this frame.
   */
  measure(json, payload) {
    const bytes = sizeOf(json) + (payload?.length ?? 0) + NUMBER_BYTES;
    const { message_bytes: largest, json_depth: deepest } = this.limits;
    if (bytes > largest) throw new GamesiteError("too_big", `That is over ${largest} bytes.`);
    if (depthOf(json) > deepest + 1) {
      throw new GamesiteError("too_deep", `That is nested more than ${deepest} deep.`);
    }
    return bytes;
  }

  /**
   * Sends a frame that has no number, in place of an unsent one with this key. A lost connection drops it.
   * @param {unknown} key
   * @param {string} json
   */
  sendLatest(key, json) {
    if (this.#isLive) this.#latest.set(key, json);
    this.#flush();
  }

  /**
   * The room has dealt with every request up to `n`.
   * @param {number} n
   * @param {GamesiteError} [error] The answer to that last one.
   * @param {unknown} [result]
   */
  answer(n, error, result) {
    while (this.#sent && this.requests[0].n <= n) {
      const request = /** @type {Request} */ (this.requests.shift());
      this.#sent -= 1;
      this.#bytes -= request.bytes;
      if (request.n === n) request.settle(error, result);
      else request.settle();
    }
    this.#flush();
  }

  /**
   * @param {(request: Request) => boolean} matches
   * @param {GamesiteError} error
   */
  fail(matches, error) {
    const failed = new Set(this.requests.filter(matches));
    this.requests = this.requests.filter((request) => !failed.has(request));
    for (const request of failed) {
      this.#sent -= request.n ? 1 : 0;
      this.#bytes -= request.bytes;
    }
    for (const request of failed) request.settle(error);
  }

  /** For `restore`, after a reload. */
  save() {
    return this.requests.map(({ json, payload, n }) => ({ json, payload: payload && toBase64(payload), n }));
  }

  /** @param {{json: string, payload?: string, frame?: object, n: number}[]} saved A page from before an upgrade left `frame`. */
  restore(saved = []) {
    const answers = saved.map(({ json, payload, frame }) =>
      this.add(frame ?? this.#format.parse(json), undefined, payload === undefined ? undefined : fromBase64(payload)),
    );
    saved.forEach(({ n }, index) => (this.requests[index].n = n));
    this.#sent = saved.filter(({ n }) => n).length;
    return answers;
  }

  pause() {
    this.#isLive = false;
    this.#latest.clear();
    clearTimeout(this.#timer);
  }

  /** @param {number} n The room's last. All that is still here is sent again, numbered on. */
  resume(n) {
    for (const request of this.requests) request.n = 0;
    [this.#n, this.#sent, this.#isLive, this.#fullAt] = [n, 0, true, [0, 0]];
    this.#flush();
  }

  #flush() {
    clearTimeout(this.#timer);
    while (this.#isLive && (this.#sent < this.requests.length || this.#latest.size)) {
      const [latest] = this.#latest;
      // They take turns, so that neither can use up the rate.
      const request = latest && this.#isTurnOfLatest ? undefined : this.requests[this.#sent];
      const wait = this.#spend(request ? request.bytes : sizeOf(latest[1]));
      if (wait > 0) {
        this.#timer = setTimeout(() => this.#flush(), wait);
        return;
      }
      this.#isTurnOfLatest = Boolean(request);
      if (request) {
        request.n = ++this.#n;
        this.#sent += 1;
        this.#send(`{"n":${request.n},${request.json.slice(1)}`, request.payload);
      } else {
        this.#latest.delete(latest[0]);
        this.#send(latest[1]);
      }
    }
  }

  /**
   * Leaves a margin for pings, and for frames that the network bunches up.
   * @param {number} bytes
   * @returns {number} The milliseconds to wait first.
   */
  #spend(bytes) {
    const { messages_per_second, message_burst, bytes_per_second, byte_burst } = this.limits;
    const now = performance.now();
    const buckets = [
      [1, messages_per_second, message_burst],
      [bytes, bytes_per_second, byte_burst],
    ].map(([amount, rate, burst], index) => {
      const msEach = 1000 / (rate * 0.9);
      const fullAt = Math.max(now, this.#fullAt[index]) + amount * msEach;
      return { fullAt, wait: fullAt - now - Math.max(amount, burst / 2) * msEach };
    });
    const wait = Math.round(Math.max(...buckets.map((each) => each.wait)));
    if (wait <= 0) this.#fullAt = buckets.map((each) => each.fullAt);
    return wait;
  }
}

/** @param {Uint8Array} bytes */
const toBase64 = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));

/** @param {string} text */
const fromBase64 = (text) => Uint8Array.from(atob(text), (character) => character.charCodeAt(0));

function newAnswer() {
  /** @type {Request["settle"]} */
  let settle = () => {};
  /** @type {Promise<any>} */
  const answer = new Promise((resolve, reject) => {
    settle = (error, result) => (error ? reject(error) : resolve(result));
  });
  return { answer, settle };
}
