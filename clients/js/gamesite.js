// Generated from rooms/relay/static/relay/ by `make clients`. Do not edit.
/*! Gamesite library. Copyright (c) the Gamesite contributors. MIT License. */
// The one error of the pages and the library.

const TEMPORARY = /^(come_back|too_(slow|fast|big|many_sockets)|site_full|offline|unavailable|server_error)$/;

class GamesiteError extends Error {
  name = "GamesiteError";

  /**
   * @param {string} code
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

const offline = () => new GamesiteError("offline", "The game’s server could not be reached.");

/** @param {GamesiteError} error */
const isTemporary = (error) => TEMPORARY.test(error.code);

// What a page or the library has yet to get an answer to.


const MAX_REQUESTS = 5000;
const MAX_BYTES = 4 * 1024 * 1024;
// Kept free in a frame for the request's number.
const NUMBER_BYTES = 24;

/**
 * Half an emoji, as slice() can make, becomes U+FFFD: it cannot be stored.
 * @param {unknown} value
 */
const toJson = (value) =>
  JSON.stringify(value).replace(/\\\\|\\ud[89a-f]../g, (found) => (found[2] ? "\ufffd" : found));

/** @param {string} text */
const sizeOf = (text) => new TextEncoder().encode(text).length;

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
class Outbox {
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

// A socket that reconnects by itself, and notices when it has silently died.


const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 4000;
const OPEN_MS = 12_000;
const CHECK_MS = 1000;

/**
 * With jitter, so that a room full of phones does not come back in one instant.
 * @param {number} failures
 */
const backOff = (failures) =>
  Math.min(LAST_RETRY_MS, FIRST_RETRY_MS * 2 ** failures) * (0.5 + Math.random() / 2);

/**
 * @typedef {"connecting" | "live" | "reconnecting" | "closed"} State
 *
 * @typedef {object} SocketOptions
 * @property {() => Promise<[url: string, subprotocols: string[]]>} target Asked before every attempt.
 * @property {() => string} ping A frame that the server answers.
 * @property {number} pingMs
 * @property {number} silentMs How long a ping may go unanswered.
 * @property {(message: any) => GamesiteError | false} readClosing
 * @property {(message: any, raw: any) => void} onMessage `raw` is the text, or an ArrayBuffer, whose message is `{}`.
 * @property {(state: State) => void} [onState]
 * @property {(error: GamesiteError) => void} [onError] If the state is then "closed", only `open` reconnects.
 * @property {(error: GamesiteError) => boolean} [retries]
 * @property {new (url: string, subprotocols: string[]) => any} [WebSocket]
 */

class ReconnectingSocket {
  /** @type {State} */
  state = "closed";
  failures = 0;
  /** @type {WebSocket | null} */
  #socket = null;
  #options;
  #attempt = 0;
  #timer = 0;
  #pingedAt = 0;
  /** When to give up, unless something is heard first. */
  #deadline = Infinity;
  #listeners = new AbortController();

  /** @param {SocketOptions} options */
  constructor(options) {
    this.#options = options;
  }

  open() {
    if (this.state === "closed") this.#followPage();
    this.failures = 0;
    this.#setState("connecting");
    this.#connect();
  }

  /** Code 1000 gives up the seat, where any other keeps it. */
  close(code = 1000) {
    this.#discard(code);
    this.#listeners.abort();
    this.#setState("closed");
  }

  /**
   * @param {string | BufferSource} data
   * @returns {boolean} False while there is no connection.
   */
  send(data) {
    if (this.state === "live") this.#socket?.send(data);
    return this.state === "live";
  }

  /** The bytes that the network has yet to take. */
  get backlog() {
    return this.#socket?.bufferedAmount ?? 0;
  }

  ping() {
    if (!this.send(this.#options.ping())) return;
    this.#pingedAt = performance.now();
    this.#deadline = Math.min(this.#deadline, this.#pingedAt + this.#options.silentMs);
  }

  async #connect() {
    this.#discard();
    const { target, pingMs, WebSocket = globalThis.WebSocket } = this.#options;
    const attempt = this.#attempt;
    const found = await target().catch((error) => {
      if (!(error instanceof GamesiteError)) throw error;
      if (attempt === this.#attempt) this.#fail(error);
    });
    if (!found || attempt !== this.#attempt) return;
    const socket = (this.#socket = new WebSocket(...found));
    socket.binaryType = "arraybuffer";
    this.#deadline = performance.now() + OPEN_MS;
    this.#timer = setInterval(() => {
      if (performance.now() > this.#deadline) this.#fail(offline());
      else if (performance.now() - this.#pingedAt > pingMs - CHECK_MS) this.ping();
    }, CHECK_MS);
    // A socket that was given up can still report.
    socket.onopen = () => socket === this.#socket && this.#setState("live");
    socket.onclose = socket.onerror = () => socket === this.#socket && this.#fail(offline());
    socket.onmessage = (/** @type {MessageEvent} */ { data }) => socket === this.#socket && this.#receive(data);
  }

  /** @param {string | ArrayBuffer} raw */
  #receive(raw) {
    this.#deadline = Infinity;
    const message = typeof raw === "string" ? JSON.parse(raw) : {};
    const closing = this.#options.readClosing(message);
    if (closing) return this.#fail(closing);
    this.failures = 0;
    this.#options.onMessage(message, raw);
  }

  /** @param {GamesiteError} error */
  #fail(error) {
    const { retries = isTemporary, onError } = this.#options;
    if (retries(error)) {
      this.#discard();
      this.#timer = setTimeout(() => this.#connect(), backOff(this.failures++));
      this.#setState("reconnecting");
    } else {
      this.close(3000);
    }
    onError?.(error);
  }

  #discard(code = 3000) {
    clearTimeout(this.#timer);
    this.#attempt += 1;
    const socket = this.#socket;
    this.#socket = null;
    socket?.close(code);
  }

  /** After a sleep or a change of network, finds out at once whether the socket still works. */
  #followPage() {
    if (!globalThis.document) return;
    const options = { signal: (this.#listeners = new AbortController()).signal };
    let isAway = false;
    const wake = () => {
      if (this.state === "reconnecting" && !this.#socket && !isAway) this.#connect();
      else this.ping();
    };
    const go = () => {
      isAway = true;
      this.#fail(offline());
      clearTimeout(this.#timer);
    };
    document.addEventListener("visibilitychange", wake, options);
    addEventListener("online", wake, options);
    addEventListener("offline", () => this.ping(), options);
    addEventListener("pagehide", go, options);
    addEventListener("pageshow", () => isAway && ((isAway = false), wake()), options);
  }

  /** @param {State} state */
  #setState(state) {
    if (state === this.state) return;
    this.state = state;
    this.#options.onState?.(state);
  }
}

// The browser's storage, which may be blocked, full or missing. No other file touches it.

/** Never throws. What the browser will not store is kept in memory, for the life of the page. */
class SafeStorage {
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

const browserStorage = new SafeStorage();
const tabStorage = new SafeStorage(() => window.sessionStorage);

/**
 * @param {string} key Any script on this origin can have written anything there.
 * @param {SafeStorage} storage
 */
function readSaved(key, storage = tabStorage) {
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
function keepOverReload(key, getValue, signal) {
  if (!globalThis.document) return;
  const clear = () => tabStorage.removeItem(key);
  addEventListener("pagehide", () => tabStorage.setItem(key, JSON.stringify(getValue())), { signal });
  addEventListener("pageshow", clear, { signal });
  clear();
}

// A player as a game sees them.

/** @import { RoomConnection } from "./connection.js" */
/** @import { SharedState } from "./shared-state.js" */
/** @import * as Api from "./types.js" */

/**
 * @template [PlayerState=any]
 * @template [Message=any]
 * @template [PlayerLive=any]
 */
class Player {
  /** @readonly @type {string} */
  name = "";
  /**
   * The lowest number from 1 that was free when they joined.
   * @readonly @type {number}
   */
  colour = 0;
  /**
   * False while they are disconnected and their seat is held.
   * @readonly @type {boolean}
   */
  connected = false;
  /**
   * They created the room.
   * @readonly @type {boolean}
   */
  owner = false;
  /**
   * A plain relay client, which has no state and is never the host.
   * @readonly @type {boolean}
   */
  plain = false;
  #shared;
  #connection;

  /**
   * @internal
   * @param {string} id
   * @param {SharedState} shared
   * @param {RoomConnection} connection
   */
  constructor(id, shared, connection) {
    /** @readonly */
    this.id = id;
    this.#shared = shared;
    this.#connection = connection;
  }

  /** @returns {Api.StateOf<PlayerState>} */
  get state() {
    return /** @type {any} */ (this.#shared.view);
  }

  /** @returns {Api.Dice | null} Their last roll. */
  get dice() {
    return this.#connection.model.dice.get(this.id) ?? null;
  }

  /** @returns {PlayerLive | undefined} Their latest live value. */
  get live() {
    return this.#connection.live.latest(this.id);
  }

  /**
   * Your own, or anybody's if you are the host.
   * @param {Api.Patch<PlayerState>} patch
   * @param {Api.WriteOptions<PlayerState>} [options]
   * @returns {Promise<void>}
   */
  setState(patch, options) {
    return this.#connection.requests.set({ player: this.id }, patch, options);
  }

  /**
   * Adds to a number in their state, on the server, and resolves to the sum.
   * @param {Api.NumberKey<PlayerState>} key
   * @param {number} [amount]
   * @param {Api.RequestOptions} [options]
   * @returns {Promise<number>}
   */
  add(key, amount = 1, options = undefined) {
    return this.#connection.requests.add({ player: this.id }, key, amount, options);
  }

  /**
   * To this player alone.
   * @param {Message} data
   * @param {Api.RequestOptions} [options]
   * @returns {Promise<void>}
   */
  send(data, options) {
    return this.#connection.requests.send(this.id, data, options);
  }

  /**
   * For `room.me`: replaces your live value. It is not stored, and only the latest is sent.
   * @param {PlayerLive} value
   */
  setLive(value) {
    this.#connection.live.set(this.id, value);
  }

  /**
   * Their live value as it was `delay` milliseconds ago (100 by default), interpolated.
   * @param {number} [delay]
   * @returns {PlayerLive | undefined}
   */
  smooth(delay) {
    return this.#connection.live.smooth(this.id, delay);
  }
}

/** @param {{id: string}} player */
function idOf(player) {
  if (!player?.id || typeof player.id !== "string") throw new TypeError("Pass a player, such as room.player(id).");
  return player.id;
}

// What a game may send or store: only what arrives as it was sent.


// The server cannot read half of a surrogate pair. So it travels as U+FFFD, which is what other
// clients would show for it, and an invisible character that says which half it was.
const CODED_HALF = /\ufffd([\u{e0800}-\u{e0fff}])/gu;
const HALF_OFFSET = 0xe0800 - 0xd800;
// Stands in for -0, which JSON has but JSON.stringify does not write. No checked string can hold it.
const MINUS_ZERO = "\ufffd\u{e0800}-0";

/** For checked values. Unlike JSON's own functions, these two change none of them. */
const exactJson = {
  /** @param {unknown} whole */
  stringify: (whole) =>
    JSON.stringify(whole, (_key, value) => (Object.is(value, -0) ? MINUS_ZERO : value))
      .replaceAll(`"${MINUS_ZERO}"`, "-0")
      .replace(/\\\\|\\u(d[89a-f]..)/g, (found, half) =>
        half ? `\ufffd${String.fromCodePoint(parseInt(half, 16) + HALF_OFFSET)}` : found,
      ),
  /** @param {string} json */
  parse: (json) =>
    JSON.parse(json.replace(CODED_HALF, (_found, code) => `\\u${(code.codePointAt(0) - HALF_OFFSET).toString(16)}`)),
};

/** @param {any} value Nothing if JSON can hold it. */
function unsupportedKind(value) {
  if (typeof value === "number") return Number.isFinite(value) ? null : String(value);
  if (typeof value === "string") return value.search(CODED_HALF) < 0 ? null : "U+FFFD before an unassigned character";
  if (value === null || typeof value === "boolean") return null;
  if (value === undefined) return "undefined";
  // Not compared with Object.prototype, since each frame has its own.
  const prototype = Object.getPrototypeOf(value);
  const isPlain = Array.isArray(value)
    ? Array.isArray(prototype)
    : typeof value === "object" && !(prototype && Object.getPrototypeOf(prototype));
  if (!isPlain) return value.constructor?.name || "An instance of a class";
  if (Array.isArray(value) && Object.keys(value).length > value.length) return "Array with named fields";
  const isEnumerable = (/** @type {symbol} */ key) => Object.prototype.propertyIsEnumerable.call(value, key);
  return Object.getOwnPropertySymbols(value).some(isEnumerable) ? "Symbol as a key" : null;
}

/**
 * @param {any} text
 * @throws {TypeError} It names a value that String() would turn into something like "[object Object]".
 */
function checkText(text) {
  if (["string", "boolean"].includes(typeof text) || Number.isFinite(text)) return JSON.parse(toJson(String(text)));
  const kind = text === null ? "null" : (unsupportedKind(text) ?? (Array.isArray(text) ? "Array" : "Object"));
  throw new TypeError(`${kind} cannot be sent as chat. Pass a string, or use send() for data.`);
}

/**
 * JSON.stringify would quietly turn a Map into {}, a Date into a string and NaN into null.
 * @template T
 * @param {T} whole
 * @throws {TypeError} It names the first value, at any depth, that is not JSON.
 */
function checkJson(whole) {
  JSON.stringify(whole, function (key) {
    // The replacer's own argument has been through toJSON already.
    const value = this[key];
    // A field that is left out reads as undefined too.
    const kind = value === undefined && !Array.isArray(this) ? null : (unsupportedKind(value) ?? unsupportedKind(key));
    if (!kind) return value;
    const where = key && ` at "${key}"`;
    throw new TypeError(`${kind}${where} cannot be sent. Use plain objects, arrays, strings, finite numbers, booleans and null.`);
  });
  return whole;
}

/**
 * @param {number} value
 * @param {string} name
 */
function checkInteger(value, name, min = 0, max = Number.MAX_SAFE_INTEGER) {
  if (Number.isInteger(value) && value >= min && value <= max) return value || 0;
  throw new RangeError(`${name} must be a whole number from ${min} to ${max}, not ${String(value)}.`);
}

/**
 * @param {string} value
 * @param {string} name
 */
function checkString(value, name) {
  if (typeof value !== "string") throw new TypeError(`${name} must be a string.`);
  return value;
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

// A deck that the server shuffles and deals.


/** @import { RoomConnection } from "./connection.js" */
/** @import { Player } from "./player.js" */

const AS_HOST = { asHost: true };

/**
 * Each call moves all of its cards or none. The deck changes when the server has accepted it.
 * @template [Card=any]
 */
class Deck {
  #connection;

  /**
   * @internal
   * @param {string} name
   * @param {RoomConnection} connection
   */
  constructor(name, connection) {
    /** @readonly */
    this.name = name;
    this.#connection = connection;
  }

  get #view() {
    return this.#connection.model.decks.viewOf(this.name);
  }

  /** @returns {readonly Card[]} Your cards, in the order in which you got them. */
  get hand() {
    return this.#view.hand;
  }

  /** @returns {readonly {card: Card, playerId: string | null}[]} The face-up cards, oldest first. */
  get table() {
    return this.#view.table;
  }

  /** How many cards are left to draw. */
  get remaining() {
    return this.#view.remaining;
  }

  /** How many cards are in the discards. */
  get discarded() {
    return this.#view.discarded;
  }

  /** How many cards it has in all: 0 until it is created. */
  get size() {
    const { remaining, discarded, table, hands } = this.#view;
    return Object.values(hands).reduce((sum, count) => sum + count, remaining + discarded + table.length);
  }

  /**
   * How many cards a player holds.
   * @param {Player} player
   */
  handSize(player) {
    return this.#view.hands[player.id] ?? 0;
  }

  /**
   * For the host: makes a shuffled deck, in place of one of this name. No cards deletes it.
   * @param {readonly Card[]} cards
   * @returns {Promise<void>}
   */
  create(cards) {
    if (!Array.isArray(cards)) throw new TypeError("create takes an array of cards.");
    return this.#ask("create", { cards: checkJson(cards) }, AS_HOST);
  }

  /**
   * For the host: gives `count` cards to each of `players`, by default to everybody.
   * @param {number} [count]
   * @param {readonly Player[]} [players]
   * @returns {Promise<void>}
   */
  deal(count = 1, players = undefined) {
    return this.#ask("deal", { count: checkInteger(count, "count"), players: players?.map(idOf) }, AS_HOST);
  }

  /**
   * For the host: turns the top cards face up onto the table.
   * @returns {Promise<Card[]>}
   */
  reveal(count = 1) {
    return this.#ask("reveal", { count: checkInteger(count, "count") }, AS_HOST);
  }

  /**
   * For the host: moves the cards on the table to the discards.
   * @returns {Promise<void>}
   */
  clearTable() {
    return this.#ask("clear_table", {}, AS_HOST);
  }

  /**
   * For the host: puts the discards back, and shuffles the cards that remain.
   * @returns {Promise<void>}
   */
  shuffle() {
    return this.#ask("shuffle", {}, AS_HOST);
  }

  /**
   * Takes the top cards into your hand.
   * @returns {Promise<Card[]>}
   */
  draw(count = 1) {
    return this.#ask("draw", { count: checkInteger(count, "count") });
  }

  /**
   * Puts cards from your hand face up onto the table.
   * @param {Card[]} cards
   * @returns {Promise<void>}
   */
  play(...cards) {
    return this.#ask("play", { cards: checkJson(cards) });
  }

  /**
   * Puts cards from your hand face down onto the discards.
   * @param {Card[]} cards
   * @returns {Promise<void>}
   */
  discard(...cards) {
    return this.#ask("discard", { cards: checkJson(cards) });
  }

  /**
   * @param {string} t
   * @param {object} fields
   * @param {{asHost: boolean}} [options]
   */
  #ask(t, fields, options) {
    return this.#connection.requests.ask({ t, deck: this.name, ...fields }, options);
  }
}

// Binary messages. A frame is a header's length in two bytes, the header as JSON, and the bytes.

const TYPED_ARRAYS = new Map(
  [
    Uint8Array, Int8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array,
    Float32Array, Float64Array, BigInt64Array, BigUint64Array, DataView,
  ].map((type) => [type.name, /** @type {new (buffer: ArrayBuffer) => ArrayBufferView} */ (type)]),
);
const LENGTH_BYTES = 2;

/**
 * @param {any} value
 * @returns {{kind: string, payload: Uint8Array} | null} A copy of its bytes, if it can be rebuilt from them.
 */
function asBinary(value) {
  // By name, since each frame has its own classes. Node's Buffer is a Uint8Array.
  const kind = Object.prototype.toString.call(value).slice(8, -1);
  if (![kind, "Buffer"].includes(value?.constructor?.name)) return null;
  if (kind === "ArrayBuffer") return { kind, payload: new Uint8Array(value).slice() };
  if (!TYPED_ARRAYS.has(kind)) return null;
  return { kind, payload: new Uint8Array(value.buffer, value.byteOffset, value.byteLength).slice() };
}

/**
 * @param {string} json
 * @param {Uint8Array} payload
 */
function writeBinary(json, payload) {
  const header = new TextEncoder().encode(json);
  const frame = new Uint8Array(LENGTH_BYTES + header.length + payload.length);
  new DataView(frame.buffer).setUint16(0, header.length);
  frame.set(header, LENGTH_BYTES);
  frame.set(payload, LENGTH_BYTES + header.length);
  return frame;
}

/**
 * @param {ArrayBuffer} frame
 * @returns {object} Its header, with the bytes as `data`.
 */
function readBinary(frame) {
  const end = LENGTH_BYTES + new DataView(frame).getUint16(0);
  const header = JSON.parse(new TextDecoder().decode(frame.slice(LENGTH_BYTES, end)));
  const [Type, buffer] = [TYPED_ARRAYS.get(header.kind), frame.slice(end)];
  return { ...header, data: Type ? new Type(buffer) : buffer };
}

// A room's events.

/** @import * as Api from "./types.js" */

class Emitter {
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

// Estimates the server's clock. All times are in milliseconds, and ours are of `performance.now()`.

const SAMPLES_KEPT = 12;
const SAMPLES_NEEDED = 8;
// Allows for rounding and drift. Samples that disagree by more have seen a clock jump.
const TOLERANCE_MS = 5;

/**
 * The server read its clock after we asked and before we heard, which bounds the offset on both sides.
 * The estimate is the middle of the tightest bounds, so it needs one quick trip each way, not both at once.
 */
class ServerClock {
  /** @type {{low: number, high: number}[]} */
  #samples = [];
  #low = -Infinity;
  #high = Infinity;

  /** Whether a round trip has been measured since the last jump. Until then the estimate is late. */
  get isMeasured() {
    return this.#high < Infinity;
  }

  get needsSamples() {
    return this.#samples.length < SAMPLES_NEEDED;
  }

  /**
   * @param {number} serverTime
   * @param {number} receivedAt
   * @param {number} [sentAt] Left out for a message that we did not ask for.
   */
  add(serverTime, receivedAt, sentAt = -Infinity) {
    const [low, high] = [serverTime - receivedAt, serverTime - sentAt];
    if (low > this.#high + TOLERANCE_MS || high < this.#low - TOLERANCE_MS) {
      [this.#samples, this.#low, this.#high] = [[], -Infinity, Infinity];
    }
    if (high < Infinity) {
      this.#samples = [...this.#samples.slice(1 - SAMPLES_KEPT), { low, high }];
      this.#low = Math.max(...this.#samples.map((each) => each.low));
      this.#high = Math.min(...this.#samples.map((each) => each.high));
    } else if (!this.isMeasured) {
      this.#low = Math.max(this.#low, low);
    }
  }

  /** The server's time at that moment of ours. */
  at(moment = performance.now()) {
    return moment + (this.isMeasured ? (this.#low + this.#high) / 2 : this.#low);
  }
}

// What the answers to our pings tell: the server's clock, and how long we may act as the host.


// The server names another host after five silent seconds, so this must be shorter.
const LEASE_MS = 4000;

class HostLease {
  /** Its end, on the clock that runs in sleep and on the steady one. */
  #end = { wall: 0, steady: 0 };
  #clock = new ServerClock();
  #timer = 0;
  #onExpiry;

  /** @param {() => void} onExpiry */
  constructor(onExpiry) {
    this.#onExpiry = onExpiry;
  }

  get holds() {
    return Date.now() < this.#end.wall && performance.now() < this.#end.steady;
  }

  serverTime() {
    return Math.round(this.#clock.at());
  }

  /** @param {{at: number, now: number}} answer To what we sent at `at`. */
  renew({ at, now }) {
    const roundTrip = Math.max(0, Date.now() - at);
    const left = LEASE_MS - roundTrip;
    this.stop();
    this.#timer = setTimeout(this.#onExpiry, Math.max(0, left) + 10);
    this.#end = { wall: Date.now() + left, steady: performance.now() + left };
    this.#clock.add(now, performance.now(), performance.now() - roundTrip);
  }

  stop() {
    clearTimeout(this.#timer);
  }
}

// Even motion from values that arrive unevenly.

// Four seconds of live values.
const MAX_SAMPLES = 120;

/**
 * Keeps recent values with their times, and gives the value for any moment between them.
 * @template [Value=any]
 */
class Interpolator {
  /** @type {{time: number, value: Value}[]} Oldest first. */
  #samples = [];

  /**
   * @param {number} time When the value was true, as by the sender's `room.now()`.
   * @param {Value} value
   */
  add(time, value) {
    // A sender's idea of the server's clock can step back. What it sent last still counts.
    this.#samples = this.#samples.filter((sample) => sample.time < time).slice(1 - MAX_SAMPLES);
    this.#samples.push({ time, value });
  }

  /**
   * @param {number} time
   * @returns {Value | undefined} Never a guess beyond the first or the last value.
   */
  at(time) {
    const next = this.#samples.findIndex((sample) => sample.time > time);
    if (next <= 0) return this.#samples.at(next)?.value;
    const [from, to] = [this.#samples[next - 1], this.#samples[next]];
    return blend(from.value, to.value, (time - from.time) / (to.time - from.time));
  }
}

/**
 * @param {any} from
 * @param {any} to
 * @param {number} share From 0 to 1.
 * @returns {any}
 */
function blend(from, to, share) {
  if (typeof from === "number" && typeof to === "number") return from + (to - from) * share;
  if (!from || !to || typeof from !== "object" || typeof to !== "object") return from;
  const entries = Object.entries(from);
  const jumps = entries.some(([key, value]) => ["string", "boolean"].includes(typeof value) && value !== to[key]);
  if (jumps) return from;
  if ("length" in from && (Array.isArray(from) || ArrayBuffer.isView(from))) {
    const list = /** @type {any[]} */ (from);
    return list.length === to.length ? list.map((value, index) => blend(value, to[index], share)) : from;
  }
  return Object.fromEntries(entries.map(([key, value]) => [key, blend(value, to[key], share)]));
}

// Values of which only the latest matters: one for each player, and one for the room.


/** @import { RoomConnection } from "./connection.js" */

const LIVE_INTERVAL_MS = 1000 / 30;
const MAX_LIVE_BYTES = 16 * 1024;
// With this much unsent, another value would only be stale when it arrives.
const MAX_BACKLOG_BYTES = 16 * 1024;
// Half of what the server sends before it waits for a ping.
const CONFIRM_EVERY = 256 * 1024;
const DEFAULT_DELAY_MS = 100;

/** @typedef {{value: any, at: number, isOwn: boolean, history: Interpolator}} LiveValue */

class LiveValues {
  #connection;
  /** @type {Map<string | null, LiveValue>} By player. The room's is under null. */
  #values = new Map();
  /** @type {Map<string | null, string>} */
  #unsent = new Map();
  /** @type {Set<string | null>} Those that we have and the server lacks, as after its restart. */
  #owed = new Set();
  #sentAt = -Infinity;
  #timer = 0;
  #mark = 0;
  #confirmedMark = 0;

  /** @param {RoomConnection} connection */
  constructor(connection) {
    this.#connection = connection;
  }

  /** @param {string | null} id */
  latest(id) {
    return this.#values.get(id)?.value;
  }

  /** @param {string | null} id */
  smooth(id, delay = DEFAULT_DELAY_MS) {
    const live = this.#values.get(id);
    return live?.isOwn ? live.value : live?.history.at(this.#connection.now() - delay);
  }

  /**
   * @param {string | null} id
   * @param {unknown} value
   */
  set(id, value) {
    const { requests, model } = this.#connection;
    const [data, at] = [exactJson.stringify(checkJson(value ?? null)), this.#connection.now()];
    const json = `{"t":"live","at":${at},${id === null ? '"room":true,' : ""}"data":${data}}`;
    try {
      requests.checkAllowed(id === null);
      if (id !== null && id !== model.me.id) throw new GamesiteError("forbidden", "You can set only your own live value.");
      if (sizeOf(data) > MAX_LIVE_BYTES) throw new GamesiteError("too_big", `That is over ${MAX_LIVE_BYTES} bytes.`);
      requests.outbox.measure(json);
    } catch (error) {
      if (!(error instanceof GamesiteError)) throw error;
      return requests.refused(error);
    }
    this.#keep(id, at, exactJson.parse(data), true);
    this.#unsent.set(id, json);
    if (!this.#timer) this.#send();
  }

  #send() {
    const isBusy = this.#connection.backlog > MAX_BACKLOG_BYTES;
    const wait = isBusy ? LIVE_INTERVAL_MS : this.#sentAt + LIVE_INTERVAL_MS - performance.now();
    this.#timer = wait >= 1 ? setTimeout(() => this.#send(), wait) : 0;
    if (this.#timer) return;
    this.#sentAt = performance.now();
    for (const [id, json] of this.#unsent) this.#connection.requests.outbox.sendLatest(id, json);
    this.#unsent.clear();
  }

  /** @param {{mark: number, values: [string | null, number, unknown][]}} frame */
  receive({ mark, values }) {
    this.#mark = mark;
    for (const [id, at, value] of values) {
      // Our own come back too, and are older than what we have.
      const isEcho = this.#values.get(id)?.isOwn && (id !== null || this.#connection.isElected);
      if (!isEcho) this.#show(id, at, value);
    }
    if (mark - this.#confirmedMark >= CONFIRM_EVERY) this.#connection.ping();
  }

  /**
   * Takes a welcome's values, and sends those that the server has missed or lost.
   * @param {{mark: number, values: [string | null, number, unknown][]}} frame
   */
  resume({ mark, values }) {
    const { model, isElected } = this.#connection;
    this.#mark = this.#confirmedMark = mark;
    this.#owed = new Set([model.me.id, null].filter((id) => this.#values.has(id)));
    for (const [id, at, value] of values) {
      const known = this.#values.get(id);
      // Another host may have set the room's meanwhile.
      if (known?.isOwn && (id !== null || (isElected && known.at >= at))) continue;
      this.#owed.delete(id);
      if (known?.at !== at || known.isOwn) this.#show(id, at, value);
    }
    this.sendOwed();
  }

  /** The room's value has to wait until we are the host. */
  sendOwed() {
    for (const id of this.#owed) if (id !== null || this.#connection.isHost) this.set(id, this.latest(id));
  }

  /** For a ping: how far we have read. */
  confirm() {
    return (this.#confirmedMark = this.#mark);
  }

  /** @param {string} id */
  forget(id) {
    this.#values.delete(id);
  }

  stop() {
    clearTimeout(this.#timer);
  }

  /**
   * @param {string | null} id
   * @param {number} at
   * @param {unknown} value
   */
  #show(id, at, value) {
    const player = id === null ? null : this.#connection.model.players.get(id);
    if (player === undefined) return;
    this.#keep(id, at, value, false);
    this.#connection.events.emit("live", value, player);
  }

  /**
   * @param {string | null} id
   * @param {number} at
   * @param {unknown} value
   * @param {boolean} isOwn
   */
  #keep(id, at, value, isOwn) {
    const history = this.#values.get(id)?.history ?? new Interpolator();
    history.add(at, frozen(value));
    this.#owed.delete(id);
    this.#values.set(id, { value, at, isOwn, history });
  }
}

// What we know of a room's decks.


/** @import { RoomConnection } from "./connection.js" */
/**
 * @typedef {object} DeckView
 * @property {number} remaining
 * @property {number} discarded
 * @property {Record<string, number>} hands
 * @property {{card: any, playerId: string | null}[]} table
 * @property {any[]} hand
 */

/** @type {DeckView} */
const NO_DECK = frozen({ remaining: 0, discarded: 0, hands: {}, table: [], hand: [] });

class Decks {
  #connection;
  /** @type {Map<string, DeckView>} */
  #views = new Map();
  /** @type {Map<string, Deck>} Those that the game has asked for, so that it gets the same again. */
  #decks = new Map();
  /** @type {any[] | null} It shows together with the rest of its move, which is the next event. */
  #nextHand = null;

  /** @param {RoomConnection} connection */
  constructor(connection) {
    this.#connection = connection;
  }

  /** @param {string} name */
  get(name) {
    const deck = this.#decks.get(name) ?? new Deck(name, this.#connection);
    this.#decks.set(name, deck);
    return deck;
  }

  /** @param {string} name */
  viewOf(name) {
    return this.#views.get(name) ?? NO_DECK;
  }

  /** @param {any} snapshot */
  load({ decks, hands }) {
    this.#views.clear();
    this.#nextHand = null;
    for (const [name, view] of Object.entries(decks)) this.#store(name, view, hands[name]);
  }

  /** @param {any[]} cards */
  receiveHand(cards) {
    this.#nextHand = cards;
  }

  /** @param {any} frame */
  receiveMove({ deck: name, view, action, player, cards }) {
    const { events, model } = this.#connection;
    if (view) this.#store(name, view, this.#nextHand ?? (action === "create" ? [] : this.viewOf(name).hand));
    else this.#views.delete(name);
    this.#nextHand = null;
    events.emit("deck", this.#decks.get(name) ?? new Deck(name, this.#connection), {
      action: action === "clear_table" ? "clearTable" : action,
      player: model.players.get(player) ?? null,
      cards,
    });
    events.changed();
  }

  /**
   * @param {string} name
   * @param {any} view
   * @param {any[]} hand
   */
  #store(name, view, hand) {
    const table = view.table.map((/** @type {any} */ { card, player }) => ({ card, playerId: player }));
    this.#views.set(name, frozen({ ...view, table, hand }));
  }
}

// A state that players share, and the patches that change it.


/** @import * as Api from "./types.js" */

/** What the room has confirmed, with our own unconfirmed changes on top. */
class SharedState {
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
function withNulls(patch) {
  if (typeof patch !== "object" || patch === null || Array.isArray(patch)) {
    throw new TypeError("A state change, and its `if`, must be an object such as { score: 1 }.");
  }
  return Object.fromEntries(Object.entries(patch).map(([key, value]) => [key, value ?? null]));
}

// What a game asks of its room: checked, queued, and settled once.


/** @import { RoomConnection } from "./connection.js" */
/** @import * as Api from "./types.js" */
/** @typedef {string | null | typeof PRIVATE} StateId A player's id, or null for the room's state. */

const PRIVATE = Symbol("private state");
// The room stores the number of any other request together with its effect.
const UNSTORED_REQUESTS = ["send", "say", "lock"];

class Requests {
  outbox;
  #connection;
  /** @type {Promise<void> | undefined} */
  #lastAnswer;

  /** @param {RoomConnection} connection */
  constructor(connection) {
    this.#connection = connection;
    this.outbox = new Outbox((text, payload) => connection.send(payload ? writeBinary(text, payload) : text), exactJson);
  }

  /**
   * @param {string | undefined} to
   * @param {unknown} data
   * @param {Api.RequestOptions} [options]
   */
  send(to, data, options) {
    const binary = asBinary(data);
    if (binary) return this.ask({ t: "send", to, kind: binary.kind }, options, binary.payload);
    return this.ask({ t: "send", to, data: checkJson(data ?? null) }, options);
  }

  /**
   * @param {{player?: string, private?: boolean}} target
   * @param {Api.Patch} patch
   * @param {Api.WriteOptions} [options]
   */
  set(target, patch, options) {
    const expected = options?.if === undefined ? undefined : withNulls(checkJson(options.if));
    return this.ask({ t: "set", ...target, patch: withNulls(checkJson(patch)), if: expected }, options);
  }

  /**
   * @param {{player?: string}} target
   * @param {string} key
   * @param {number} amount
   * @param {Api.RequestOptions} [options]
   */
  add(target, key, amount, options) {
    if (!Number.isFinite(amount)) throw new TypeError(`${String(amount)} cannot be added. Pass a finite number.`);
    return this.ask({ t: "add", ...target, key: checkJson(checkString(key, "A key")), amount }, options);
  }

  /**
   * @param {Record<string, any>} frame Its values have been checked.
   * @param {Api.RequestOptions} [options]
   * @param {Uint8Array} [payload]
   * @returns {Promise<any>}
   */
  ask(frame, { asHost = false } = {}, payload = undefined) {
    const { model, term } = this.#connection;
    const needsHost = asHost || (frame.player ?? model.me.id) !== model.me.id;
    let answer;
    try {
      this.checkAllowed(needsHost);
      answer = this.outbox.add(needsHost ? { ...frame, term } : frame, supersedes, payload);
      if (isOptimistic(frame)) model.refresh(stateIdOf(frame));
    } catch (error) {
      if (!(error instanceof GamesiteError)) throw error;
      answer = Promise.reject(error);
    }
    // Handled here, so that nobody has to wait for it. A superseded patch shares its answer.
    if (answer !== this.#lastAnswer) (this.#lastAnswer = answer).catch(this.refused);
    return answer;
  }

  /** @param {boolean} needsHost */
  checkAllowed(needsHost) {
    const { isLeft, isHost, model } = this.#connection;
    if (isLeft) throw new GamesiteError("closed", "You are no longer in this room.");
    if (!model.me.id) throw new GamesiteError("watching", "You are only watching.");
    if (needsHost && !isHost) throw new GamesiteError("not_host", "Only the host can do that.");
  }

  /** @param {GamesiteError} error */
  refused = (error) => {
    if (this.#connection.status !== "closed") this.#connection.events.emit("error", error);
  };

  /**
   * The patches that a state shows before the room has accepted them.
   * @param {StateId} id
   * @returns {Api.Patch[]}
   */
  unconfirmed(id) {
    const frames = this.outbox.requests.map((request) => request.frame);
    return frames.filter((frame) => isOptimistic(frame) && stateIdOf(frame) === id).map((frame) => frame.patch);
  }

  /**
   * @param {number} n
   * @param {GamesiteError} [error]
   * @param {unknown} [result]
   */
  answer(n, error, result) {
    const answered = this.outbox.requests.filter((each) => each.n && each.n <= n);
    this.outbox.answer(n, error, result);
    for (const { frame } of answered) if (isOptimistic(frame)) this.#connection.model.refresh(stateIdOf(frame));
  }

  /**
   * What may have been done already is never sent again. A restart forgets only what was not stored.
   * @param {{epoch: number, joined: number, n: number}} welcome
   * @param {{epoch: number, joined: number}} before
   */
  failUnconfirmed({ epoch, joined, n }, before) {
    /** @type {Api.GapReason} */
    let gap = epoch === before.epoch ? "overflow" : "restart";
    if (joined !== before.joined) gap = "seat_expired";
    const isUnsure = (/** @type {{n: number, frame: any}} */ request) =>
      request.n <= n || gap === "seat_expired" || (gap === "restart" && UNSTORED_REQUESTS.includes(request.frame.t));
    const error = new GamesiteError("unconfirmed", "The connection broke before the room could confirm this.");
    this.outbox.fail((request) => request.n > 0 && isUnsure(request), error);
    return gap;
  }
}

/** @param {any} frame */
const isOptimistic = (frame) => frame.t === "set" && !frame.if;

/**
 * @param {any} frame
 * @returns {StateId}
 */
const stateIdOf = (frame) => (frame.private ? PRIVATE : (frame.player ?? null));

/**
 * @param {any} frame
 * @param {any} earlier
 */
function supersedes(frame, earlier) {
  if (!isOptimistic(frame) || !isOptimistic(earlier)) return false;
  const isAlike = stateIdOf(frame) === stateIdOf(earlier) && frame.term === earlier.term;
  return isAlike && Object.keys(earlier.patch).every((key) => Object.hasOwn(frame.patch, key));
}

// What we know of a room, kept up to date from its snapshots and events.


/** @import { RoomConnection } from "./connection.js" */
/** @import { StateId } from "./requests.js" */
/** @import * as Api from "./types.js" */

class RoomModel {
  details = { id: "", code: "", name: "", game: "", version: "", limit: 0, locked: false, watchers: 0, host_only: false };
  /** @type {Map<string, Player>} */
  players = new Map();
  /** @type {Map<string, Api.Dice>} By player. */
  dice = new Map();
  /** @type {Api.Scores | null} */
  result = null;
  decks;
  me;

  #connection;
  #events;
  /** @type {Map<StateId, SharedState>} */
  #states = new Map().set(null, new SharedState()).set(PRIVATE, new SharedState());

  /** @param {RoomConnection} connection */
  constructor(connection) {
    this.#connection = connection;
    this.#events = connection.events;
    this.decks = new Decks(connection);
    this.me = this.#newPlayer("");
  }

  /** @param {string} id Empty for a watcher. */
  begin(id) {
    this.me = this.#newPlayer(id);
  }

  /** @param {any} snapshot */
  load(snapshot) {
    const { room, players, state, player_states: playerStates } = snapshot;
    this.details = room;
    this.result = frozen(snapshot.result);
    this.dice = new Map(Object.entries(frozen(snapshot.dice)));
    this.decks.load(snapshot);
    const present = new Set(players.map((/** @type {Player} */ each) => each.id));
    for (const id of [...this.players.keys()]) if (!present.has(id)) this.#removePlayer(id, "unknown");
    for (const player of players) this.#showPlayer(player);
    this.players = new Map([...present].map((id) => [id, this.#player(id)]));
    this.#replace(null, state);
    for (const id of this.players.keys()) this.#replace(id, playerStates[id] ?? {});
    this.#replace(PRIVATE, snapshot.private_state);
    this.#events.changed();
  }

  /** @param {any} frame An event. One that it does not know is ignored. */
  apply(frame) {
    switch (frame.t) {
      case "message":
        return this.#events.emit("message", frame.data, this.#player(frame.sender), audienceOf(frame.to));
      case "chat":
        return this.#events.emit("chat", frame.text, this.#player(frame.sender));
      case "state":
        return this.#confirm(frame.player, frame.patch);
      case "private_state":
        return this.#confirm(PRIVATE, frame.patch);
      case "player":
        return this.#showPlayer(frame.player);
      case "left":
        return this.#removePlayer(frame.id, frame.reason);
      case "hand":
        return this.decks.receiveHand(frame.cards);
      case "deck":
        return this.decks.receiveMove(frame);
      case "dice":
        this.dice.set(frame.player, frozen(frame.dice));
        this.#events.emit("dice", this.#player(frame.player), frame.dice);
        return this.#events.changed();
      case "finished":
        this.result = frozen(frame.scores);
        this.#events.emit("finish", frame.scores);
        return this.#events.changed();
      case "room":
        this.details = frame.room;
        return this.#events.changed();
    }
  }

  /** @param {StateId} id */
  stateOf(id) {
    return this.#states.get(id) ?? new SharedState();
  }

  /**
   * Brings a state's view up to date, and tells the game what has changed in it.
   * @param {StateId} id
   */
  refresh(id) {
    const changes = this.stateOf(id).refresh(this.#connection.requests.unconfirmed(id));
    if (!changes) return;
    if (id === null) this.#events.emit("state", changes);
    else if (id === PRIVATE) this.#events.emit("privateState", changes);
    else if (this.players.has(id)) this.#events.emit("playerState", this.#player(id), changes);
    this.#events.changed();
  }

  /**
   * @param {StateId} id
   * @param {Api.Patch} patch
   */
  #confirm(id, patch) {
    this.stateOf(id).confirm(patch);
    this.refresh(id);
  }

  /**
   * @param {StateId} id
   * @param {Api.State} state
   */
  #replace(id, state) {
    this.stateOf(id).confirmed = state;
    this.refresh(id);
  }

  /** @param {string} id Of somebody who is known to be in the room. */
  #player(id) {
    return /** @type {Player} */ (this.players.get(id));
  }

  /** @param {string} id */
  #newPlayer(id) {
    const shared = new SharedState();
    this.#states.set(id, shared);
    return new Player(id, shared, this.#connection);
  }

  /** @param {any} view */
  #showPlayer({ id, name, colour, connected, owner, plain }) {
    const known = this.players.get(id);
    const player = known ?? (id === this.me.id ? this.me : this.#newPlayer(id));
    const wasConnected = player.connected;
    this.players.set(id, Object.assign(player, { name, colour, connected, owner, plain }));
    if (!known) this.#events.emit("join", player);
    else if (player !== this.me && connected !== wasConnected) {
      this.#events.emit(connected ? "return" : "drop", player);
    }
    this.#events.changed();
  }

  /**
   * @param {string} id
   * @param {Api.LeaveReason} reason
   */
  #removePlayer(id, reason) {
    const player = Object.assign(this.#player(id), { connected: false });
    for (const byPlayer of [this.players, this.#states, this.dice]) byPlayer.delete(id);
    this.#connection.live.forget(id);
    this.#events.emit("leave", player, reason);
    this.#events.changed();
  }
}

/** @param {string | null} to */
function audienceOf(to) {
  if (to === null) return "all";
  return to === "host" ? "host" : "me";
}

// A room's socket: welcomes, gaps, the host's term and leaving. It joins the room's other parts.


/** @import { Player } from "./player.js" */
/** @import { Progress, RoomOptions } from "./room.js" */
/** @import * as Api from "./types.js" */

const LEAVE_MS = 3000;
const DEFAULT_WAIT_SECONDS = 30;

const isHidden = () => globalThis.document?.hidden ?? false;

class RoomConnection {
  /** @type {Api.Status} */
  status = "connecting";
  events = new Emitter();
  /** @type {Requests} */
  requests = new Requests(this);
  /** @type {RoomModel} */
  model = new RoomModel(this);
  /** @type {LiveValues} */
  live = new LiveValues(this);
  /** @type {(error?: GamesiteError) => void} Called after the first welcome, or if none will come. */
  onOpen = () => {};

  #socket;
  #savedProgress;
  #lease = new HostLease(() => this.#checkHost());
  #position = { epoch: 0, seq: 0 };
  #joined = 0;
  #connectedAt = 0;
  /** @type {any[] | null} What comes before the welcome: a replay counts only if it is whole. */
  #missed = [];
  /** @type {{id: string | null, term: string, isYielded: boolean}} Not "", which is a watcher's id. */
  #election = { id: null, term: "", isYielded: false };
  /** @type {Player | null} */
  #lastHost = null;
  #isLeaving = false;
  #done = new AbortController();

  /** @param {RoomOptions} options */
  constructor({ connect, progress }) {
    this.#savedProgress = progress;
    this.#socket = connect({
      query: () => {
        [this.#connectedAt, this.#missed] = [Date.now(), []];
        return `?epoch=${this.#position.epoch}&seq=${this.#position.seq}&hidden=${isHidden()}&binary=true`;
      },
      ping: () => {
        const [seq, live] = this.#missed ? [0, 0] : [this.#position.seq, this.live.confirm()];
        return toJson({ t: "ping", at: Date.now(), seq, hidden: isHidden(), live });
      },
      pingMs: 1000,
      silentMs: 6000,
      onMessage: (parsed, raw) => this.#receive(readFrame(parsed, raw)),
      onError: (error) => this.#lost(error),
    });
  }

  get closed() {
    return this.#done.signal;
  }

  get isLeft() {
    return this.#isLeaving || this.status === "closed";
  }

  get term() {
    return this.#election.term;
  }

  /** The server last named us, though we may no longer be free to act as the host. */
  get isElected() {
    return this.#election.id === this.model.me.id;
  }

  get isHost() {
    return this.status === "connected" && this.isElected && !this.#election.isYielded && this.#lease.holds;
  }

  get host() {
    const host = this.model.players.get(this.#election.id ?? "") ?? null;
    return host === this.model.me && !this.isHost ? null : host;
  }

  get backlog() {
    return this.#socket.backlog;
  }

  now() {
    return this.#lease.serverTime();
  }

  /** @param {string | BufferSource} data */
  send(data) {
    this.#socket.send(data);
  }

  ping() {
    this.#socket.ping();
  }

  /** @returns {Progress} */
  progress() {
    const { outbox } = this.requests;
    return {
      epoch: this.#position.epoch,
      joined: this.#joined,
      outbox: outbox.save(),
      ...(this.status === "connecting" && this.#savedProgress),
      until: Date.now() + (outbox.limits.seat_wait_seconds ?? DEFAULT_WAIT_SECONDS) * 1000,
    };
  }

  async leave() {
    if (this.status === "closed") return;
    this.#isLeaving = true;
    const timer = setTimeout(() => this.#close(null), LEAVE_MS);
    this.#sayGoodbye();
    await new Promise((resolve) => this.closed.addEventListener("abort", resolve));
    clearTimeout(timer);
  }

  #sayGoodbye() {
    if (!this.#isLeaving || this.requests.outbox.requests.length || this.status !== "connected") return;
    this.#election.isYielded = true;
    this.send(toJson({ t: "leave" }));
  }

  /** @param {any} frame */
  #receive(frame) {
    if (frame.t === "nudge") return this.ping();
    if (frame.t !== "welcome" && this.#missed) return this.#missed.push(frame);
    this.#position.seq = frame.seq ?? this.#position.seq;
    if (frame.t === "welcome") this.#welcome(frame);
    else this.#apply(frame);
    this.#checkHost();
  }

  /** @param {any} frame */
  #apply(frame) {
    switch (frame.t) {
      case "live":
        return this.live.receive(frame);
      case "ack":
      case "result":
        return this.#answered(frame.n, undefined, frame.value);
      case "refused":
        return this.#answered(frame.n, new GamesiteError(frame.code, frame.message));
      case "host":
        return this.#setHost(frame.id, frame.term);
      case "yield":
        this.#election.isYielded = true;
        this.#checkHost();
        return this.send(toJson({ t: "yielded" }));
      case "pong":
        return this.#lease.renew(frame);
      case "notice":
        return this.events.emit("notice", frame.message, frame.kind);
      case "error":
        return this.events.emit("error", new GamesiteError(frame.code, frame.message));
      default:
        return this.model.apply(frame);
    }
  }

  /** @type {Requests["answer"]} */
  #answered(n, error, result) {
    this.requests.answer(n, error, result);
    this.#sayGoodbye();
  }

  /** @param {any} welcome */
  #welcome(welcome) {
    this.requests.outbox.limits = welcome.limits;
    [welcome.missed, this.#missed] = [this.#missed, null];
    // It answers the opening as a pong answers a ping.
    this.#lease.renew({ ...welcome, at: this.#connectedAt });
    if (this.status === "connecting") this.#begin(welcome);
    else if (welcome.snapshot) this.#recoverFromGap(welcome);
    else this.#catchUp(welcome);
    this.#position = { epoch: welcome.epoch, seq: welcome.seq };
    this.#joined = welcome.joined;
    this.ping();
    this.#sayGoodbye();
  }

  /** @param {any} welcome */
  #begin(welcome) {
    const { requests } = this;
    const progress = this.#savedProgress;
    this.model.begin(welcome.you ?? "");
    if (progress) {
      for (const answer of requests.outbox.restore(progress.outbox)) answer.catch(requests.refused);
      requests.failUnconfirmed(welcome, progress);
    }
    this.#load(welcome.snapshot);
    this.#resume(welcome);
    if (progress) this.events.emit("gap", "reload");
    this.onOpen();
    // Two tasks later, since a second caller for this room is answered in the first.
    setTimeout(() => setTimeout(() => this.events.release()));
  }

  /** @param {any} welcome */
  #catchUp(welcome) {
    /** @type {{missed: any[]}} */
    const { missed } = welcome;
    // A host who still is one must be so again for the messages that waited.
    if (!missed.some((frame) => frame.t === "host")) this.#setStatus("connected");
    for (const frame of missed) this.#apply(frame);
    this.#answered(welcome.n);
    this.#resume(welcome);
  }

  /** @param {any} welcome */
  #recoverFromGap(welcome) {
    const { me } = this.model;
    const [ownState, privateState] = [me.state, this.model.stateOf(PRIVATE).view];
    // Listeners run only once the state is complete.
    this.events.hold();
    const gap = this.requests.failUnconfirmed(welcome, { epoch: this.#position.epoch, joined: this.#joined });
    this.#load(welcome.snapshot);
    this.#resume(welcome);
    if (gap === "seat_expired" && Object.keys(ownState).length) me.setState(ownState);
    if (gap === "seat_expired" && Object.keys(privateState).length) this.requests.set({ private: true }, privateState);
    this.events.emit("gap", gap);
    this.events.release();
  }

  /** @param {any} welcome */
  #resume({ n, live }) {
    this.requests.outbox.resume(n);
    this.#setStatus("connected");
    this.live.resume(live);
  }

  /** @param {any} snapshot */
  #load(snapshot) {
    this.model.load(snapshot);
    this.#setHost(snapshot.host, snapshot.term);
  }

  /**
   * @param {string | null} id
   * @param {string} term
   */
  #setHost(id, term) {
    this.#election = { id, term, isYielded: false };
  }

  #checkHost() {
    const { host } = this;
    if (host === this.#lastHost) return;
    this.#lastHost = host;
    this.live.sendOwed();
    this.events.emit("host", host);
    this.events.changed();
  }

  /** @param {GamesiteError} error */
  #lost(error) {
    this.requests.outbox.pause();
    if (this.#socket.state === "closed") this.#close(error.code === "goodbye" ? null : error);
    else if (this.status !== "connecting") this.#setStatus("reconnecting");
  }

  /** @param {GamesiteError | null} error */
  #close(error) {
    if (this.status === "closed") return;
    this.#socket.close(3000);
    this.requests.outbox.pause();
    this.#lease.stop();
    this.live.stop();
    this.#setStatus("closed");
    const reason = error ?? new GamesiteError("closed", "You have left this room.");
    this.requests.outbox.fail(() => true, reason);
    this.onOpen(reason);
    this.events.emit("close", error);
    this.#done.abort();
  }

  /** @param {Api.Status} status */
  #setStatus(status) {
    if (status === this.status) return;
    this.status = status;
    this.events.emit("status", status);
    this.#checkHost();
    this.events.changed();
  }
}

/**
 * @param {any} parsed
 * @param {string | ArrayBuffer} raw
 */
function readFrame(parsed, raw) {
  if (typeof raw !== "string") return readBinary(raw);
  return raw.includes("\ufffd") ? exactJson.parse(raw) : parsed;
}

// Calls to the library's HTTP routes.


const HTTP_MS = 15_000;
const HTTP_TRIES = 4;

/**
 * Names are tidied, but a new room's state arrives as it is.
 * @param {{state?: unknown}} body
 */
const bodyText = (body) => exactJson.stringify({ ...JSON.parse(toJson(body)), state: body.state });

/**
 * @param {string} url
 * @param {object} [body]
 * @returns {Promise<any>}
 */
async function call(url, body) {
  // Sent as plain text, which saves the browser a preflight request.
  const request = body ? { method: "POST", body: bodyText(body) } : {};
  for (let tries = 1; ; tries++) {
    let response, answer;
    const timeout = new AbortController();
    const timer = setTimeout(() => timeout.abort(), HTTP_MS);
    try {
      response = await fetch(url, { ...request, signal: timeout.signal });
      answer = await response.json();
    } catch {
      throw offline();
    } finally {
      clearTimeout(timer);
    }
    if (response.ok) return answer;
    if (answer.code !== "unavailable" || tries === HTTP_TRIES) {
      throw new GamesiteError(answer.code, answer.message);
    }
    await new Promise((resolve) => setTimeout(resolve, backOff(tries + 1)));
  }
}

// A room as a game sees it.


/** @import { Outbox } from "../../rooms/outbox.js" */
/** @import { ReconnectingSocket, SocketOptions } from "../../rooms/reconnecting-socket.js" */
/** @import { Deck } from "./deck.js" */
/** @import { Player } from "./player.js" */
/** @import * as Api from "./types.js" */
/**
 * @typedef {Pick<SocketOptions, "ping" | "pingMs" | "silentMs" | "onMessage" | "onError"> & {query: () => string}} Protocol
 * @typedef {{epoch: number, joined: number, until: number, outbox: ReturnType<Outbox["save"]>}} Progress What a reload keeps.
 *
 * @typedef {object} RoomOptions
 * @property {string} url The site's.
 * @property {() => string} token
 * @property {(protocol: Protocol) => ReconnectingSocket} connect Opens the socket.
 * @property {Progress} [progress]
 * @property {string} [inviteLink] In place of this page's address.
 */

const MAX_DICE = 100;
const MAX_SIDES = 1_000_000;
const MAX_POINTS = 1_000_000_000;

/**
 * Each call resolves when the room has accepted it. You do not have to await it.
 * @template [State=any]
 * @template [PlayerState=any]
 * @template [Message=any]
 * @template [PrivateState=any]
 * @template [PlayerLive=any]
 * @template [RoomLive=any]
 */
class Room {
  #options;
  #connection;

  /**
   * @internal
   * @param {RoomOptions} options
   * @param {(progress: () => Progress, closed: AbortSignal, room: Room) => void} [onCreate]
   * @returns {Promise<Room>}
   */
  static open(options, onCreate) {
    const room = new Room(options);
    const connection = room.#connection;
    onCreate?.(() => connection.progress(), connection.closed, room);
    return new Promise((resolve, reject) => {
      connection.onOpen = (error) => (error ? reject(error) : resolve(room));
    });
  }

  /**
   * @internal
   * @param {Room} room
   */
  static isLeft(room) {
    return room.#connection.isLeft;
  }

  /**
   * @internal
   * @param {RoomOptions} options
   */
  constructor(options) {
    this.#options = options;
    this.#connection = new RoomConnection(options);
  }

  get id() {
    return this.#connection.model.details.id;
  }

  get code() {
    return this.#connection.model.details.code;
  }

  get name() {
    return this.#connection.model.details.name;
  }

  get game() {
    return this.#connection.model.details.game;
  }

  get version() {
    return this.#connection.model.details.version;
  }

  get limit() {
    return this.#connection.model.details.limit;
  }

  get locked() {
    return this.#connection.model.details.locked;
  }

  get watchers() {
    return this.#connection.model.details.watchers;
  }

  /** @returns {Api.Status} */
  get status() {
    return this.#connection.status;
  }

  /** This page's address, with the code in its fragment. */
  get inviteLink() {
    const page = globalThis.location?.href.split("#")[0] ?? `${this.#options.url}/developers`;
    return this.#options.inviteLink ?? `${page}#room=${this.code}`;
  }

  /** @returns {Player<PlayerState, Message, PlayerLive>} While you only watch, it is not among `players`. */
  get me() {
    return this.#connection.model.me;
  }

  /** @returns {Player<PlayerState, Message, PlayerLive>[]} In the order in which they joined. */
  get players() {
    return [...this.#connection.model.players.values()];
  }

  /** @returns {Player<PlayerState, Message, PlayerLive> | null} */
  get host() {
    return this.#connection.host;
  }

  get isHost() {
    return this.#connection.isHost;
  }

  /** @returns {Api.StateOf<State>} */
  get state() {
    return /** @type {any} */ (this.#connection.model.stateOf(null).view);
  }

  /** @returns {Api.StateOf<PrivateState>} What only you get. */
  get privateState() {
    return /** @type {any} */ (this.#connection.model.stateOf(PRIVATE).view);
  }

  /** @returns {RoomLive | undefined} The room's latest live value. */
  get live() {
    return this.#connection.live.latest(null);
  }

  /** @returns {Api.Scores | null} The last match's scores. */
  get result() {
    return this.#connection.model.result;
  }

  /**
   * @param {string} id
   * @returns {Player<PlayerState, Message, PlayerLive> | undefined}
   */
  player(id) {
    return this.#connection.model.players.get(id);
  }

  /** The server's clock, in milliseconds since 1970. */
  now() {
    return this.#connection.now();
  }

  /**
   * @template {keyof Api.Events} Name
   * @param {Name} name
   * @param {(...args: Api.Events<State, PlayerState, Message, PrivateState, PlayerLive, RoomLive>[Name]) => void} listener
   * @returns {() => void} It removes the listener.
   */
  on(name, listener) {
    return this.#connection.events.on(name, listener);
  }

  /**
   * To everybody else.
   * @param {Message} data
   * @param {Api.RequestOptions} [options]
   * @returns {Promise<void>}
   */
  send(data, options) {
    return this.#connection.requests.send(undefined, data, options);
  }

  /**
   * To whoever is the host when it arrives, which may be you.
   * @param {Message} data
   * @returns {Promise<void>}
   */
  sendToHost(data) {
    return this.#connection.requests.send("host", data);
  }

  /**
   * To everybody, you included, if the site's moderators allow it.
   * @param {string} text
   * @returns {Promise<void>}
   */
  chat(text) {
    return this.#connection.requests.ask({ t: "say", text: checkText(text) });
  }

  /**
   * @param {Api.Patch<State>} patch
   * @param {Api.WriteOptions<State>} [options]
   * @returns {Promise<void>}
   */
  setState(patch, options) {
    return this.#connection.requests.set({}, patch, this.#forState(options));
  }

  /**
   * Adds to a number in the state, on the server, and resolves to the sum.
   * @param {Api.NumberKey<State>} key
   * @param {number} [amount]
   * @param {Api.RequestOptions} [options]
   * @returns {Promise<number>}
   */
  add(key, amount = 1, options = undefined) {
    return this.#connection.requests.add({}, key, amount, this.#forState(options));
  }

  /** @param {Api.WriteOptions} [options] */
  #forState(options) {
    return this.#connection.model.details.host_only ? { ...options, asHost: true } : options;
  }

  /**
   * @param {Api.Patch<PrivateState>} patch
   * @param {Api.WriteOptions<PrivateState>} [options]
   * @returns {Promise<void>}
   */
  setPrivateState(patch, options) {
    return this.#connection.requests.set({ private: true }, patch, options);
  }

  /**
   * For the host: replaces the room's live value. It is not stored, and only the latest is sent.
   * @param {RoomLive} value
   */
  setLive(value) {
    this.#connection.live.set(null, value);
  }

  /**
   * The room's live value as it was `delay` milliseconds ago (100 by default), interpolated.
   * @param {number} [delay]
   * @returns {RoomLive | undefined}
   */
  smooth(delay) {
    return this.#connection.live.smooth(null, delay);
  }

  /**
   * The deck of this name. It is empty until the host creates it.
   * @template [Card=any]
   * @returns {Deck<Card>}
   */
  deck(name = "main") {
    return this.#connection.model.decks.get(checkJson(checkString(name, "A deck’s name")));
  }

  /**
   * The server rolls, and everybody sees that you did.
   * @param {Api.RollOptions} [options]
   * @returns {Promise<number[]>}
   */
  roll(options = {}) {
    if (typeof options !== "object") throw new TypeError("roll takes an object, such as { sides: 6, count: 2 }.");
    const { sides = 6, count = 1, secret = false } = options;
    checkInteger(sides, "sides", 2, MAX_SIDES);
    checkInteger(count, "count", 1, MAX_DICE);
    return this.#connection.requests.ask({ t: "roll", sides, count, secret: Boolean(secret) });
  }

  /**
   * Shows your last roll to everybody.
   * @returns {Promise<void>}
   */
  revealDice() {
    return this.#connection.requests.ask({ t: "reveal_dice" });
  }

  /**
   * For the host: ends a match.
   * @param {Api.Scores} scores
   * @returns {Promise<void>}
   */
  finish(scores) {
    if (typeof checkJson(scores) !== "object" || !scores || Array.isArray(scores)) {
      throw new TypeError("finish takes points by player id, such as { [room.me.id]: 3 }.");
    }
    for (const points of Object.values(scores)) checkInteger(points, "Points", -MAX_POINTS, MAX_POINTS);
    return this.#connection.requests.ask({ t: "finish", scores }, { asHost: true });
  }

  /**
   * For the host: stops new players from joining.
   * @returns {Promise<void>}
   */
  lock(locked = true) {
    return this.#connection.requests.ask({ t: "lock", locked: Boolean(locked) }, { asHost: true });
  }

  /**
   * For the room's creator.
   * @param {Player} player
   */
  remove(player) {
    return this.#post("remove", { player: idOf(player) });
  }

  /** For the room's creator. */
  end() {
    return this.#post("end", {});
  }

  /**
   * Reports a player, or the room, to the site's moderators.
   * @param {{reason: Api.ReportReason, player?: Player, note?: string}} report
   */
  report({ reason, player, note }) {
    return this.#post("report", { reason, player: player ? idOf(player) : undefined, note });
  }

  /** Sends what is queued, and gives up the seat. */
  leave() {
    return this.#connection.leave();
  }

  /**
   * @param {string} action
   * @param {object} fields
   */
  async #post(action, fields) {
    const url = `${this.#options.url}/relay/api/v1/rooms/${this.id}/${action}`;
    await call(url, { ...fields, token: this.#options.token() });
  }
}

// For a game in a room page's sandboxed frame: the library, over that page's socket.
// Built games carry a copy of this, so only add to its messages. catalogue/bridge.js is the other end.


/** @typedef {{version: string, state?: unknown, hostOnly?: boolean}} FrameOptions */

const PROGRESS_MS = 250;

/** @type {Promise<Room> | undefined} */
let pageRoom;

const isInRoomPage = () => Boolean(globalThis.document) && window.parent !== window && window.name === "gamesite";

/**
 * The page has one seat, so every call gets the same room, until that is left.
 * @param {FrameOptions} options
 * @returns {Promise<Room>}
 */
async function joinRoomPage(options) {
  const earlier = pageRoom;
  if (!earlier) return (pageRoom = openRoomPage(options));
  const room = await earlier.catch(() => null);
  // In React's strict mode the first caller has been cleaned up, and leaves as soon as it is in.
  await new Promise((resolve) => setTimeout(resolve));
  if (room && !Room.isLeft(room)) return room;
  await room?.leave();
  if (pageRoom === earlier) pageRoom = undefined;
  return joinRoomPage(options);
}

/**
 * Answers come through a port, which no other window can write to.
 * @param {object} message
 */
function askRoomPage(message) {
  const { port1, port2 } = new MessageChannel();
  window.parent.postMessage(message, "*", [port2]);
  return port1;
}

/** @param {FrameOptions} options */
async function openRoomPage(options) {
  const port = askRoomPage({ gamesite: "wait" });
  /** @type {{inviteLink: string, progress?: string}} */
  const { inviteLink, progress } = await new Promise((resolve) => (port.onmessage = ({ data }) => resolve(data)));
  const connect = (/** @type {import("./room.js").Protocol} */ protocol) => {
    const socket = new ReconnectingSocket({
      ...protocol,
      WebSocket: portSocketClass(options),
      target: async () => [protocol.query(), []],
      readClosing: ({ t, code, message }) => t === "closing" && new GamesiteError(code, message),
      retries: isTemporary,
    });
    socket.open();
    return socket;
  };
  const token = () => {
    throw new GamesiteError("use_room_page", "In a room page, the page’s own buttons do this.");
  };
  const roomOptions = { url: "", token, connect, inviteLink, progress: progress && JSON.parse(progress) };
  return Room.open(roomOptions, keepInRoomPage);
}

/**
 * A frame has no storage, and its last message before a reload may not arrive. So the page is kept
 * up to date, but with calls only while none can be sent: an older copy must not send one twice.
 * @type {NonNullable<Parameters<typeof Room.open>[1]>}
 */
function keepInRoomPage(progressNow, closed, room) {
  const keep = () => {
    const progress = room.status === "connected" ? { ...progressNow(), outbox: [] } : progressNow();
    window.parent.postMessage({ gamesite: "progress", text: JSON.stringify(progress) }, "*");
  };
  const timer = setInterval(() => room.status === "reconnecting" && keep(), PROGRESS_MS);
  room.on("status", (status) => status !== "closed" && keep());
  closed.addEventListener("abort", () => clearInterval(timer));
}

/**
 * As much of WebSocket as ReconnectingSocket uses.
 * @param {FrameOptions} options
 */
const portSocketClass = (options) =>
  class {
    bufferedAmount = 0;
    onopen = () => {};
    onclose = () => {};
    /** @type {(event: {data: unknown}) => void} */
    onmessage = () => {};
    #port;

    /** @param {string} query */
    constructor(query) {
      this.#port = askRoomPage({ gamesite: "open", query, ...options });
      this.#port.onmessage = ({ data: message }) => {
        if (message.open) this.onopen();
        else if (message.close) this.onclose();
        else if ("data" in message) this.onmessage(message);
        else this.bufferedAmount = message.backlog ?? this.bufferedAmount;
      };
    }

    /** @param {unknown} data */
    send(data) {
      this.#port.postMessage({ data });
    }

    close() {
      this.#port.postMessage({ close: true });
      this.#port.close();
    }
  };

// The library's public types. The published declarations are generated from them.

/** @import { GamesiteError } from "../../rooms/errors.js" */
/** @import { Deck } from "./deck.js" */
/** @import { Player } from "./player.js" */

/** @typedef {any} Json Plain objects, arrays, strings, finite numbers, booleans and null. Anything else is a `TypeError`. */

/**
 * Never changed in place: each change makes a new object. Any key may be missing.
 * @template T
 * @typedef {{readonly [Key in keyof T]?: T[Key]}} StateOf
 */

/** @typedef {Readonly<Record<string, Json>>} State The state of a game that gives no types. */

/**
 * Replaces the keys that it has. `null` or `undefined` deletes one.
 * @template [T=any]
 * @typedef {{[Key in keyof T]?: T[Key] | null | undefined}} Patch
 */

/**
 * The keys that hold numbers.
 * @template T
 * @typedef {keyof {[Key in keyof T as NonNullable<T[Key]> extends number ? Key : never]: 0} & string} NumberKey
 */

/** @typedef {"connecting" | "connected" | "reconnecting" | "closed"} Status */
/** @typedef {"left" | "dropped" | "removed" | "unknown"} LeaveReason `dropped`: they did not reconnect in time. `unknown`: they left during a gap. */
/** @typedef {"restart" | "overflow" | "seat_expired" | "reload"} GapReason */
/** @typedef {"abuse" | "name" | "spam" | "cheating" | "other"} ReportReason */
/** @typedef {Readonly<Record<string, number>>} Scores Whole points by player id. More is better. */

/**
 * @typedef {object} GamesiteOptions
 * @property {string} game Only clients with the same game and version meet.
 * @property {string} [version]
 * @property {string} [name] The player's name. Without one, they keep their last or get a generated one.
 * @property {string} [url] The site's address. The default is where this module came from.
 * @property {new (url: string, protocols: string[]) => any} [WebSocket] For a runtime that has none of its own.
 * @property {{getItem(key: string): string | null, setItem(key: string, value: string): void}} [storage] Keeps the player's identity. The default is `localStorage`, or else memory.
 */

/**
 * @template [T=any]
 * @typedef {object} QuickJoinOptions
 * @property {number} [limit] Seats in the room, from 1 to 1,000. The default is 8.
 * @property {Patch<T>} [state] A new room's initial state.
 * @property {boolean} [hostOnly] Only the host may change the room's state.
 */

/**
 * A `private` room is not listed, so it can be joined only by its code or link.
 * @template [T=any]
 * @typedef {QuickJoinOptions<T> & {name?: string, private?: boolean, password?: string}} CreateOptions
 */

/**
 * @typedef {object} JoinOptions
 * @property {string} [password]
 * @property {boolean} [watch] Take no seat, and receive only what is sent to everybody.
 */

/**
 * @typedef {object} RequestOptions
 * @property {boolean} [asHost] Refuse this if the host has changed by the time it arrives.
 */

/**
 * With `if`, the write is refused with `changed` unless those keys have those values.
 * @template [T=any]
 * @typedef {RequestOptions & {if?: Patch<T>}} WriteOptions
 */

/** @typedef {{id: string, name: string, players: number, limit: number, open: boolean}} Listing */

/**
 * @typedef {object} RollOptions
 * @property {number} [sides] 6 by default.
 * @property {number} [count] 1 by default.
 * @property {boolean} [secret] Only you get the values, until `revealDice`.
 */

/**
 * @typedef {object} Dice
 * @property {readonly number[] | null} values Null while another player's roll is secret.
 * @property {number} sides
 * @property {number} count
 * @property {boolean} secret
 * @property {number} number Counts this player's rolls.
 */

/**
 * @template [P=Player]
 * @typedef {object} DeckMove
 * @property {"create" | "deal" | "reveal" | "clearTable" | "shuffle" | "draw" | "play" | "discard" | "leave" | "return"} action
 * @property {P | null} player
 * @property {readonly any[]} cards Those that were turned face up.
 */

/**
 * Each event's arguments.
 * @template [RoomState=any]
 * @template [PlayerState=any]
 * @template [Message=any]
 * @template [PrivateState=any]
 * @template [PlayerLive=any]
 * @template [RoomLive=any]
 * @template [P=Player<PlayerState, Message, PlayerLive>]
 * @typedef {object} Events
 * @property {[]} change Anything about the players, the state, the cards, the host or the room. Draw here.
 * @property {[player: P]} join Also for you, and for those who were already there.
 * @property {[player: P]} drop
 * @property {[player: P]} return
 * @property {[player: P, reason: LeaveReason]} leave
 * @property {[data: Message, sender: P, to: "all" | "host" | "me"]} message
 * @property {[text: string, sender: P]} chat
 * @property {[changes: Readonly<Patch<RoomState>>]} state A deleted key is `null` in `changes`.
 * @property {[player: P, changes: Readonly<Patch<PlayerState>>]} playerState
 * @property {[changes: Readonly<Patch<PrivateState>>]} privateState
 * @property {[deck: Deck, move: DeckMove<P>]} deck
 * @property {[player: P, dice: Dice]} dice
 * @property {[value: PlayerLive | RoomLive, player: P | null]} live `player` is null for the room's.
 * @property {[scores: Scores]} finish
 * @property {[host: P | null]} host
 * @property {[status: Status]} status
 * @property {[reason: GapReason]} gap Messages may be missing. Players and state are up to date again.
 * @property {[message: string, kind: string]} notice A message from a moderator.
 * @property {[error: GamesiteError]} error Something that you sent was refused.
 * @property {[error: GamesiteError | null]} close Final. `error` is null after `leave()`.
 */

export {};

// Rooms, messages and shared state for a web game, through a Gamesite's relay.
// /gamesite.js serves this and all that it imports as one file. The published types are generated from its JSDoc.


/** @import * as Api from "./library/types.js" */
/** @typedef {{id: string, token: string}} Ticket */

const SUBPROTOCOL = "gamesite.relay.v1";
const DEFAULT_LIMIT = 8;
const FIRST_TRIES = 6;

/** @param {string} link */
const codeIn = (link) => link.match(/[#&]room=(\w+)/)?.[1] ?? null;

/**
 * The way into a game's rooms. Its type parameters are those of the rooms.
 * @template [State=any]
 * @template [PlayerState=any]
 * @template [Message=any]
 * @template [PrivateState=any]
 * @template [PlayerLive=any]
 * @template [RoomLive=any]
 */
export class Gamesite {
  #url;
  #WebSocket;
  #game;
  #storage;
  /** @type {Map<string, Promise<Room>>} Calls that are under way. */
  #entering = new Map();

  /** @param {Api.GamesiteOptions} options */
  constructor({ game, version, name = "", url = import.meta.url, WebSocket, storage }) {
    // In a room page the library needs no address.
    if (isInRoomPage()) url = location.href;
    if (!/^https?:/i.test(url)) {
      throw new GamesiteError("no_url", "Pass the site’s address, with http or https, as `url`.");
    }
    WebSocket ??= globalThis.WebSocket;
    if (!WebSocket) {
      const advice = "Use Node 22, pass --experimental-websocket, or pass a class as `WebSocket`.";
      throw new GamesiteError("no_websocket", advice);
    }
    this.#url = siteAddress(url);
    this.#WebSocket = WebSocket;
    this.#game = { game: game ?? "", version: String(version ?? "") };
    this.#storage = new SafeStorage(storage && (() => /** @type {Storage} */ (storage)));
    /** The name for the rooms that are entered from now on. */
    this.name = name;
  }

  /** The room code in this page's address, if it was opened from an invite link. */
  get invitation() {
    return codeIn(globalThis.location?.hash ?? "");
  }

  /** @returns {Promise<Api.Listing[]>} Public rooms, the fullest first. */
  async list() {
    if (isInRoomPage()) return [];
    const query = new URLSearchParams(this.#game);
    return (await call(`${this.#url}/relay/api/v1/rooms?${query}`)).rooms;
  }

  /**
   * @param {Api.CreateOptions<State>} options
   * @returns {Promise<Room<State, PlayerState, Message, PrivateState, PlayerLive, RoomLive>>}
   */
  async create({ hostOnly, ...options } = {}) {
    if (isInRoomPage()) return this.#joinRoomPage(options.state, hostOnly);
    const body = { ...options, host_only: hostOnly };
    // Other options ask for another room. The state may be random, as a shuffled deck is.
    const name = `create ${toJson({ ...body, state: undefined })}`;
    checkJson(body.state);
    return this.#once(name, () => this.#enter("rooms", body));
  }

  /**
   * @param {string} room A code, an id or an invite link.
   * @param {Api.JoinOptions} options
   * @returns {Promise<Room<State, PlayerState, Message, PrivateState, PlayerLive, RoomLive>>}
   */
  async join(room, { password, watch = false } = {}) {
    if (isInRoomPage()) return this.#joinRoomPage();
    const given = codeIn(String(room)) ?? String(room);
    // The site's own invite links have the bare code as their fragment.
    const name = given.replace(/^.*#/, "").trim().toUpperCase();
    return this.#once(toJson([name, password, watch]), async () => {
      const resumed = watch ? null : await this.#resume(name);
      return resumed ?? this.#enter("join", { room: given, password, watch });
    });
  }

  /**
   * Follows the page's invitation, or else takes a seat in the fullest room that has one.
   * @param {Api.QuickJoinOptions<State>} options
   * @returns {Promise<Room<State, PlayerState, Message, PrivateState, PlayerLive, RoomLive>>}
   */
  async quickJoin({ hostOnly, ...options } = {}) {
    if (isInRoomPage()) return this.#joinRoomPage(options.state, hostOnly);
    if (this.invitation) return this.join(this.invitation);
    // A seat that was kept over a reload answers only the same call.
    const name = `quick-join ${options.limit ?? DEFAULT_LIMIT} ${Boolean(hostOnly)}`;
    return this.#once(name, async () => {
      const resumed = await this.#resume(name);
      return resumed ?? this.#enter("quick-join", { ...options, host_only: hostOnly }, name);
    });
  }

  /**
   * @param {unknown} [state]
   * @param {boolean} [hostOnly]
   * @returns {Promise<any>}
   */
  #joinRoomPage(state, hostOnly) {
    checkJson(state);
    return joinRoomPage({ version: this.#game.version, state, hostOnly });
  }

  /**
   * A call that is repeated before it is answered, as by a double click, gets the same room.
   * @param {string} name
   * @param {() => Promise<Room>} enter
   * @returns {Promise<Room>}
   */
  async #once(name, enter) {
    const earlier = this.#entering.get(name);
    if (!earlier) {
      const entering = enter().finally(() => this.#entering.delete(name));
      this.#entering.set(name, entering);
      return entering;
    }
    const room = await earlier;
    // In React's strict mode the first caller has been cleaned up, and leaves as soon as it is in.
    await new Promise((resolve) => setTimeout(resolve));
    if (!Room.isLeft(room)) return room;
    await room.leave();
    return this.#once(name, enter);
  }

  /**
   * @param {string} route
   * @param {Record<string, unknown>} body
   * @param {string} name What a reloaded page asks for to get this seat back.
   */
  async #enter(route, body, name = route) {
    checkJson(body.state);
    const key = `gamesite identity ${this.#url}`;
    const who = { identity: this.#storage.getItem(key), player_name: this.name };
    const url = `${this.#url}/relay/api/v1/${route}`;
    // A cancelled prompt() gives null, which means the same as nothing.
    const fields = Object.entries({ ...body, ...this.#game, ...who });
    const given = Object.fromEntries(fields.filter(([, value]) => value !== null));
    const { id, token, identity } = await call(url, given);
    if (identity) this.#storage.setItem(key, identity);
    return this.#open({ id, token }, body.watch ? [] : [name]);
  }

  get #seatKey() {
    return `gamesite seat ${toJson([this.#url, this.#game])}`;
  }

  /**
   * @param {Ticket} ticket
   * @param {string[]} names None for a watcher, who has no seat to get back.
   * @param {import("./library/room.js").Progress} [progress]
   * @returns {Promise<Room>}
   */
  #open(ticket, names, progress) {
    let hasConnected = false;
    const connect = (/** @type {import("./library/room.js").Protocol} */ protocol) => {
      const path = `${this.#url.replace("http", "ws")}/relay/v1/${ticket.id}`;
      /** @type {ReconnectingSocket} */
      const socket = new ReconnectingSocket({
        ...protocol,
        WebSocket: this.#WebSocket,
        target: async () => [path + protocol.query(), [SUBPROTOCOL, `seat.${ticket.token}`]],
        readClosing: ({ t, code, message }) => t === "closing" && new GamesiteError(code, message),
        // `replaced` too, since an attempt that we gave up can reach the server late.
        retries: (error) =>
          (isTemporary(error) || error.code === "replaced") && (hasConnected || socket.failures < FIRST_TRIES - 1),
      });
      socket.open();
      return socket;
    };
    const options = { url: this.#url, token: () => ticket.token, connect, progress };
    return Room.open(options, (progressNow, closed, room) => {
      room.on("status", () => (hasConnected = true));
      const keep = () => ({
        ticket,
        names: room.code ? [names[0], room.code, room.id.toUpperCase()] : names,
        progress: progressNow(),
      });
      if (names.length) keepOverReload(this.#seatKey, keep, closed);
    });
  }

  /** @param {string} name */
  async #resume(name) {
    const kept = readSaved(this.#seatKey);
    if (!kept?.progress || !kept.names?.includes(name) || Date.now() > kept.progress.until) return null;
    return this.#open(kept.ticket, kept.names, kept.progress).catch((error) => {
      if (!isTemporary(error)) return null;
      // A seat does not time out while its server is down.
      tabStorage.setItem(this.#seatKey, toJson({ ...kept, progress: { ...kept.progress, until: undefined } }));
      throw error;
    });
  }
}

export { Deck, GamesiteError, Interpolator, Player, Room };

/** @param {string} url Of the site, which may be under a path, or of this module on it. */
function siteAddress(url) {
  const { origin, pathname } = new URL(url);
  return origin + pathname.replace(/(\/static(\/\w+)?\/relay)?\/gamesite\.js$|\/+$/, "");
}
