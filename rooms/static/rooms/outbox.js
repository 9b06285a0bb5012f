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
 * @property {number} bytes
 * @property {number} n 0 until it is sent.
 * @property {Promise<void>} answer
 * @property {(error?: GamesiteError) => void} settle
 */

/** Keeps each request until the room has answered it, and stays within the socket's rates. */
export class Outbox {
  /** @type {Request[]} */
  requests = [];
  /** @type {Record<string, number>} */
  limits = {};
  #send;
  #isLive = false;
  #bytes = 0;
  #sent = 0;
  #n = 0;
  #timer = 0;
  /** When the buckets of messages and of bytes will be full again. */
  #fullAt = [0, 0];

  /** @param {(text: string) => void} send */
  constructor(send) {
    this.#send = send;
  }

  /**
   * @param {object} content
   * @param {(frame: any, last: any) => boolean} [supersedes] Whether it makes an unsent one needless.
   */
  add(content, supersedes) {
    const json = toJson(content);
    const bytes = new TextEncoder().encode(json).length + NUMBER_BYTES;
    const { message_bytes: largest, json_depth: deepest } = this.limits;
    if (bytes > largest) throw new GamesiteError("too_big", `That is over ${largest} bytes.`);
    if (depthOf(json) > deepest + 1) {
      throw new GamesiteError("too_deep", `That is nested more than ${deepest} deep.`);
    }
    if (this.requests.length >= MAX_REQUESTS || this.#bytes + bytes > MAX_BYTES) {
      throw new GamesiteError("outbox_full", "Too much is waiting to be sent.");
    }
    // Parsed again, so that it is what the others will get, whatever becomes of the original.
    const frame = JSON.parse(json);
    const last = this.requests.at(-1);
    const replaced = last && !last.n && supersedes?.(frame, last.frame) && this.requests.pop();
    const { answer, settle } = replaced || newAnswer();
    this.#bytes += bytes - (replaced ? replaced.bytes : 0);
    this.requests.push({ frame, json, bytes, n: 0, answer, settle });
    this.#flush();
    return answer;
  }

  /**
   * The room has dealt with every request up to `n`.
   * @param {number} n
   * @param {GamesiteError} [error] The answer to that last one.
   */
  answer(n, error) {
    while (this.#sent && this.requests[0].n <= n) {
      const request = /** @type {Request} */ (this.requests.shift());
      this.#sent -= 1;
      this.#bytes -= request.bytes;
      request.settle(request.n === n ? error : undefined);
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
    return this.requests.map(({ frame, n }) => ({ frame, n }));
  }

  /** @param {{frame: object, n: number}[]} saved */
  restore(saved = []) {
    const answers = saved.map(({ frame }) => this.add(frame));
    saved.forEach(({ n }, index) => (this.requests[index].n = n));
    this.#sent = saved.filter(({ n }) => n).length;
    return answers;
  }

  pause() {
    this.#isLive = false;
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
    while (this.#isLive && this.#sent < this.requests.length) {
      const request = this.requests[this.#sent];
      const wait = this.#spend(request.bytes);
      if (wait > 0) {
        this.#timer = setTimeout(() => this.#flush(), wait);
        return;
      }
      request.n = ++this.#n;
      this.#sent += 1;
      this.#send(`{"n":${request.n},${request.json.slice(1)}`);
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

function newAnswer() {
  /** @type {Request["settle"]} */
  let settle = () => {};
  /** @type {Promise<void>} */
  const answer = new Promise((resolve, reject) => {
    settle = (error) => (error ? reject(error) : resolve());
  });
  return { answer, settle };
}
