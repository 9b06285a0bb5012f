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
class Outbox {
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
 * @property {(message: any, text: string) => void} onMessage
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
   * @param {string} text
   * @returns {boolean} False while there is no connection.
   */
  send(text) {
    if (this.state === "live") this.#socket?.send(text);
    return this.state === "live";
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

  /** @param {string} text */
  #receive(text) {
    this.#deadline = Infinity;
    const message = JSON.parse(text);
    const closing = this.#options.readClosing(message);
    if (closing) return this.#fail(closing);
    this.failures = 0;
    this.#options.onMessage(message, text);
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

// Calls to the library's HTTP routes.


const HTTP_MS = 15_000;
const HTTP_TRIES = 4;

/**
 * @param {string} url
 * @param {object} [body]
 * @returns {Promise<any>}
 */
async function call(url, body) {
  // Sent as plain text, which saves the browser a preflight request.
  const request = body ? { method: "POST", body: toJson(body) } : {};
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

// A room's events.

/** @import * as Api from "../gamesite.js" */

class Emitter {
  /** @type {Map<string, Set<Function>>} */
  #listeners = new Map();
  /** @type {(() => void)[] | null} Events wait here until the game has had time to listen. */
  #held = [];
  #isChanged = false;

  /** @type {Api.Room["on"]} */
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

// What the answers to our pings tell: the server's clock, and how long we may act as the host.

// The server names another host after five silent seconds, so this must be shorter.
const LEASE_MS = 4000;

class HostLease {
  /** Its end, on the clock that runs in sleep and on the steady one. */
  #end = { wall: 0, steady: 0 };
  #clock = { offset: 0, roundTrip: Infinity };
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
    return Math.round(performance.now() + this.#clock.offset);
  }

  /** @param {{t: string, at: number, now: number}} answer To what we sent at `at`. */
  renew({ t, at, now }) {
    const roundTrip = Math.max(0, Date.now() - at);
    const left = LEASE_MS - roundTrip;
    this.stop();
    this.#timer = setTimeout(this.#onExpiry, Math.max(0, left) + 10);
    this.#end = { wall: Date.now() + left, steady: performance.now() + left };
    const offset = now + roundTrip / 2 - performance.now();
    // The quickest answer on this socket tells the time best, unless a clock has jumped since.
    const hasJumped = Math.abs(offset - this.#clock.offset) > roundTrip + this.#clock.roundTrip;
    const isBest = t === "welcome" || roundTrip <= this.#clock.roundTrip;
    if (isBest || hasJumped) this.#clock = { offset, roundTrip };
  }

  stop() {
    clearTimeout(this.#timer);
  }
}

/** @import * as Api from "../gamesite.js" */
/** @import { SharedState } from "./shared-state.js" */
/** @typedef {(frame: object, options?: Api.RequestOptions) => Promise<void>} Request */

/** @implements {Api.Player} */
class Player {
  name = "";
  colour = 0;
  connected = false;
  owner = false;
  plain = false;
  #shared;
  #request;

  /**
   * @param {string} id
   * @param {SharedState} shared
   * @param {Request} request
   */
  constructor(id, shared, request) {
    this.id = id;
    this.#shared = shared;
    this.#request = request;
  }

  get state() {
    return this.#shared.view;
  }

  /** @type {Api.Player["setState"]} */
  setState(patch, options) {
    return this.#request({ t: "set", player: this.id, patch }, options);
  }

  /** @type {Api.Player["send"]} */
  send(data, options) {
    return this.#request({ t: "send", to: this.id, data: data ?? null }, options);
  }
}

// A state that players share, and the patches that change it.

/** @import * as Api from "../gamesite.js" */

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
function supersedes(frame, earlier) {
  const isAlike = ["t", "player", "term"].every((field) => frame[field] === earlier[field]);
  const isOverwritten = (/** @type {string} */ key) => Object.hasOwn(frame.patch, key);
  return isAlike && frame.t === "set" && Object.keys(earlier.patch).every(isOverwritten);
}

/** @param {Api.Patch} patch */
function withNulls(patch) {
  if (typeof patch !== "object" || patch === null || Array.isArray(patch)) {
    throw new TypeError("setState takes an object, such as { score: 1 }.");
  }
  return Object.fromEntries(Object.entries(patch).map(([key, value]) => [key, value ?? null]));
}

// What a game may send or store: only what arrives as it was sent.

/** @param {any} value Nothing if JSON can hold it. */
function unsupportedKind(value) {
  if (typeof value === "number") return Number.isFinite(value) ? null : String(value);
  if (value === null || Array.isArray(value) || ["string", "boolean"].includes(typeof value)) return null;
  if (value === undefined) return "undefined";
  // Not compared with Object.prototype, since each frame has its own.
  const prototype = Object.getPrototypeOf(value);
  if (typeof value === "object" && !(prototype && Object.getPrototypeOf(prototype))) return null;
  return value.constructor?.name || "An instance of a class";
}

/**
 * @param {any} text
 * @throws {TypeError} It names a value that String() would turn into something like "[object Object]".
 */
function checkText(text) {
  if (["string", "boolean"].includes(typeof text) || Number.isFinite(text)) return String(text);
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
    const kind = value === undefined && !Array.isArray(this) ? null : unsupportedKind(value);
    if (!kind) return value;
    const where = key && ` at "${key}"`;
    throw new TypeError(`${kind}${where} cannot be sent. Use plain objects, arrays, strings, finite numbers, booleans and null.`);
  });
  return whole;
}

// A room as a game sees it, kept up to date from the frames of its socket.


/** @import * as Api from "../gamesite.js" */
/** @import { ReconnectingSocket, SocketOptions } from "../../rooms/reconnecting-socket.js" */
/**
 * @typedef {Pick<SocketOptions, "ping" | "pingMs" | "silentMs" | "onMessage" | "onError"> & {query: () => string}} Protocol
 * @typedef {{epoch: number, joined: number, until: number, outbox: ReturnType<Outbox["save"]>}} Progress What a reload keeps.
 *
 * @typedef {object} RoomOptions
 * @property {string} url The site's.
 * @property {() => string} token
 * @property {(protocol: Protocol) => ReconnectingSocket} connect Opens the socket.
 * @property {Progress} [progress]
 */

const LEAVE_MS = 3000;
const DEFAULT_WAIT_SECONDS = 30;

const isHidden = () => globalThis.document?.hidden ?? false;

/** @implements {Api.Room} */
class Room {
  id = "";
  code = "";
  name = "";
  game = "";
  version = "";
  limit = 0;
  locked = false;
  watchers = 0;
  /** @type {Api.Status} */
  status = "connecting";
  /** @type {Player} */
  me;

  #options;
  #socket;
  #outbox = new Outbox((text) => this.#socket.send(text));
  #events = new Emitter();
  #lease = new HostLease(() => this.#checkHost());
  /** @type {Map<string, Player>} */
  #players = new Map();
  /** @type {Map<string | null, SharedState>} By player. The room's own is under null. */
  #states = new Map([[null, new SharedState()]]);
  #position = { epoch: 0, seq: 0 };
  #joined = 0;
  #connectedAt = 0;
  /** @type {any[] | null} What comes before the welcome: a replay counts only if it is whole. */
  #missed = [];
  #isHostOnly = false;
  /** @type {{id: string | null, term: string, isYielded: boolean}} Not "", which is a watcher's id. */
  #election = { id: null, term: "", isYielded: false };
  /** @type {Player | null} */
  #lastHost = null;
  /** @type {Promise<void> | undefined} */
  #lastAnswer;
  #isLeaving = false;
  #done = new AbortController();
  /** @type {(error?: GamesiteError) => void} */
  #opened = () => {};

  /**
   * @param {RoomOptions} options
   * @param {(progress: () => Progress, closed: AbortSignal, room: Room) => void} [onCreate]
   * @returns {Promise<Room>}
   */
  static open(options, onCreate) {
    const room = new Room(options);
    const progress = () => ({
      epoch: room.#position.epoch,
      joined: room.#joined,
      outbox: room.#outbox.save(),
      ...(room.status === "connecting" && options.progress),
      until: Date.now() + (room.#outbox.limits.seat_wait_seconds ?? DEFAULT_WAIT_SECONDS) * 1000,
    });
    onCreate?.(progress, room.#done.signal, room);
    return new Promise((resolve, reject) => {
      room.#opened = (error) => (error ? reject(error) : resolve(room));
    });
  }

  /** @param {Api.Room} room */
  static isLeft(room) {
    return room.status === "closed" || /** @type {Room} */ (room).#isLeaving;
  }

  /** @param {RoomOptions} options */
  constructor(options) {
    this.#options = options;
    this.me = this.#newPlayer("");
    this.#socket = options.connect({
      query: () => {
        [this.#connectedAt, this.#missed] = [Date.now(), []];
        return `?epoch=${this.#position.epoch}&seq=${this.#position.seq}&hidden=${isHidden()}`;
      },
      ping: () => toJson({ t: "ping", at: Date.now(), seq: this.#missed ? 0 : this.#position.seq, hidden: isHidden() }),
      pingMs: 1000,
      silentMs: 6000,
      onMessage: (frame) => this.#receive(frame),
      onError: (error) => this.#lost(error),
    });
  }

  get players() {
    return [...this.#players.values()];
  }

  get state() {
    return this.#stateOf(null).view;
  }

  get isHost() {
    const { id, isYielded } = this.#election;
    return this.status === "connected" && id === this.me.id && !isYielded && this.#lease.holds;
  }

  get host() {
    const host = this.player(this.#election.id ?? "") ?? null;
    return host === this.me && !this.isHost ? null : host;
  }

  get inviteLink() {
    const page = globalThis.location?.href.split("#")[0] ?? `${this.#options.url}/developers`;
    return `${page}#room=${this.code}`;
  }

  /** @param {string} id */
  player(id) {
    return this.#players.get(id);
  }

  now() {
    return this.#lease.serverTime();
  }

  /** @type {Api.Room["on"]} */
  on(name, listener) {
    return this.#events.on(name, listener);
  }

  /** @type {Api.Room["send"]} */
  send(data, options) {
    return this.#request({ t: "send", data: data ?? null }, options);
  }

  /** @type {Api.Room["sendToHost"]} */
  sendToHost(data) {
    return this.#request({ t: "send", to: "host", data: data ?? null });
  }

  /** @type {Api.Room["chat"]} */
  chat(text) {
    return this.#request({ t: "say", text: checkText(text) });
  }

  /** @type {Api.Room["setState"]} */
  setState(patch, options) {
    return this.#request({ t: "set", patch }, this.#isHostOnly ? { asHost: true } : options);
  }

  lock(locked = true) {
    return this.#request({ t: "lock", locked: Boolean(locked) }, { asHost: true });
  }

  /** @type {Api.Room["remove"]} */
  remove(player) {
    return this.#post("remove", { player: idOf(player) });
  }

  end() {
    return this.#post("end", {});
  }

  /** @type {Api.Room["report"]} */
  report({ reason, player, note }) {
    return this.#post("report", { reason, player: player ? idOf(player) : undefined, note });
  }

  async leave() {
    if (this.status === "closed") return;
    this.#isLeaving = true;
    const timer = setTimeout(() => this.#close(null), LEAVE_MS);
    this.#sayGoodbye();
    await new Promise((resolve) => this.#done.signal.addEventListener("abort", resolve));
    clearTimeout(timer);
  }

  #sayGoodbye() {
    if (!this.#isLeaving || this.#outbox.requests.length || this.status !== "connected") return;
    this.#election.isYielded = true;
    this.#socket.send(toJson({ t: "leave" }));
  }

  /**
   * @param {string} action
   * @param {object} fields
   */
  async #post(action, fields) {
    const url = `${this.#options.url}/relay/api/v1/rooms/${this.id}/${action}`;
    await call(url, { ...fields, token: this.#options.token() });
  }

  /** @type {import("./player.js").Request} */
  #request = (/** @type {any} */ frame, { asHost = false } = {}) => {
    if (frame.t === "set") frame.patch = withNulls(checkJson(frame.patch));
    else checkJson(frame.data);
    if (asHost || (frame.player ?? this.me.id) !== this.me.id) frame.term = this.#election.term;
    let answer;
    try {
      this.#check(frame);
      answer = this.#outbox.add(frame, supersedes);
      if (frame.t === "set") this.#refresh(frame.player ?? null);
    } catch (error) {
      if (!(error instanceof GamesiteError)) throw error;
      answer = Promise.reject(error);
    }
    // Handled here, so that nobody has to wait for it. A superseded patch shares its answer.
    if (answer !== this.#lastAnswer) (this.#lastAnswer = answer).catch(this.#refused);
    return answer;
  };

  /** @param {GamesiteError} error */
  #refused = (error) => {
    if (this.status !== "closed") this.#events.emit("error", error);
  };

  /** @param {{term?: string}} frame */
  #check({ term }) {
    if (this.#isLeaving || this.status === "closed") {
      throw new GamesiteError("closed", "You are no longer in this room.");
    }
    if (!this.me.id) throw new GamesiteError("watching", "You are only watching.");
    if (term !== undefined && !this.isHost) {
      throw new GamesiteError("not_host", "Only the host can do that.");
    }
  }

  /** @param {any} frame */
  #receive(frame) {
    if (frame.t === "nudge") return this.#socket.ping();
    if (frame.t !== "welcome" && this.#missed) return this.#missed.push(frame);
    this.#position.seq = frame.seq ?? this.#position.seq;
    if (frame.t === "welcome") this.#welcome(frame);
    else this.#apply(frame);
    this.#checkHost();
  }

  /** @param {any} frame */
  #apply(frame) {
    const sender = /** @type {Player} */ (this.player(frame.sender));
    switch (frame.t) {
      case "message":
        return this.#events.emit("message", frame.data, sender, audienceOf(frame.to));
      case "chat":
        return this.#events.emit("chat", frame.text, sender);
      case "state":
        this.#stateOf(frame.player).confirm(frame.patch);
        return this.#refresh(frame.player);
      case "ack":
        return this.#answered(frame.n);
      case "refused":
        return this.#answered(frame.n, new GamesiteError(frame.code, frame.message));
      case "player":
        return this.#showPlayer(frame.player);
      case "left":
        return this.#removePlayer(frame.id, frame.reason);
      case "room":
        return this.#showDetails(frame.room);
      case "host":
        return this.#setHost(frame.id, frame.term);
      case "yield":
        this.#election.isYielded = true;
        this.#checkHost();
        return this.#socket.send(toJson({ t: "yielded" }));
      case "pong":
        return this.#lease.renew(frame);
      case "notice":
        return this.#events.emit("notice", frame.message, frame.kind);
      case "error":
        return this.#events.emit("error", new GamesiteError(frame.code, frame.message));
    }
  }

  /**
   * @param {number} n
   * @param {GamesiteError} [error]
   */
  #answered(n, error) {
    const answered = this.#outbox.requests.filter((each) => each.n && each.n <= n);
    this.#outbox.answer(n, error);
    for (const { frame } of answered) if (frame.t === "set") this.#refresh(frame.player ?? null);
    this.#sayGoodbye();
  }

  /** @param {any} welcome */
  #welcome(welcome) {
    this.#outbox.limits = welcome.limits;
    [welcome.missed, this.#missed] = [this.#missed, null];
    // It answers the opening as a pong answers a ping.
    this.#lease.renew({ ...welcome, at: this.#connectedAt });
    if (this.status === "connecting") this.#begin(welcome);
    else if (welcome.snapshot) this.#recoverFromGap(welcome);
    else this.#catchUp(welcome);
    this.#position = { epoch: welcome.epoch, seq: welcome.seq };
    this.#joined = welcome.joined;
    this.#socket.ping();
    this.#sayGoodbye();
  }

  /** @param {any} welcome */
  #begin(welcome) {
    const { progress } = this.#options;
    this.me = this.#newPlayer(welcome.you ?? "");
    if (progress) {
      for (const answer of this.#outbox.restore(progress.outbox)) answer.catch(this.#refused);
      this.#failUnconfirmed(welcome, progress);
    }
    this.#load(welcome.snapshot);
    this.#goLive(welcome.n);
    if (progress) this.#events.emit("gap", "reload");
    this.#opened();
    // Two tasks later, since a second caller for this room is answered in the first.
    setTimeout(() => setTimeout(() => this.#events.release()));
  }

  /** @param {{missed: any[], n: number}} welcome */
  #catchUp({ missed, n }) {
    // A host who still is one must be so again for the messages that waited.
    if (!missed.some((frame) => frame.t === "host")) this.#setStatus("connected");
    for (const frame of missed) this.#apply(frame);
    this.#answered(n);
    this.#goLive(n);
  }

  /** @param {any} welcome */
  #recoverFromGap(welcome) {
    const ownState = this.me.state;
    // Listeners run only once the state is complete.
    this.#events.hold();
    const gap = this.#failUnconfirmed(welcome, { epoch: this.#position.epoch, joined: this.#joined });
    this.#load(welcome.snapshot);
    this.#goLive(welcome.n);
    if (gap === "seat_expired" && Object.keys(ownState).length) this.me.setState(ownState);
    this.#events.emit("gap", gap);
    this.#events.release();
  }

  /**
   * What may have been done already is never sent again. A restart forgets only messages.
   * @param {{epoch: number, joined: number, n: number}} welcome
   * @param {{epoch: number, joined: number}} before
   */
  #failUnconfirmed({ epoch, joined, n }, before) {
    /** @type {Api.GapReason} */
    let gap = epoch === before.epoch ? "overflow" : "restart";
    if (joined !== before.joined) gap = "seat_expired";
    const isUnsure = (/** @type {{n: number, frame: any}} */ request) =>
      request.n <= n || gap === "seat_expired" || (gap === "restart" && request.frame.t !== "set");
    const error = new GamesiteError("unconfirmed", "The connection broke before the room could confirm this.");
    this.#outbox.fail((request) => request.n > 0 && isUnsure(request), error);
    return gap;
  }

  /** @param {number} n */
  #goLive(n) {
    this.#outbox.resume(n);
    this.#setStatus("connected");
  }

  /** @param {any} snapshot */
  #load({ room, players, state, player_states: playerStates, host, term }) {
    this.#showDetails(room);
    const present = new Set(players.map((/** @type {Player} */ each) => each.id));
    for (const { id } of this.players) if (!present.has(id)) this.#removePlayer(id, "unknown");
    for (const player of players) this.#showPlayer(player);
    this.#players = new Map([...present].map((id) => [id, /** @type {Player} */ (this.player(id))]));
    for (const id of [null, ...this.#players.keys()]) {
      this.#stateOf(id).confirmed = id ? (playerStates[id] ?? {}) : state;
      this.#refresh(id);
    }
    this.#setHost(host, term);
  }

  /** @param {any} details */
  #showDetails({ id, code, name, game, version, limit, locked, watchers, host_only: isHostOnly }) {
    Object.assign(this, { id, code, name, game, version, limit, locked, watchers });
    this.#isHostOnly = isHostOnly;
    this.#events.changed();
  }

  /** @param {string} id */
  #newPlayer(id) {
    const shared = new SharedState();
    this.#states.set(id, shared);
    return new Player(id, shared, this.#request);
  }

  /** @param {any} view */
  #showPlayer({ id, name, colour, connected, owner, plain }) {
    const known = this.player(id);
    const player = known ?? (id === this.me.id ? this.me : this.#newPlayer(id));
    const wasConnected = player.connected;
    this.#players.set(id, Object.assign(player, { name, colour, connected, owner, plain }));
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
    const player = /** @type {Player} */ (this.player(id));
    this.#players.delete(id);
    this.#states.delete(id);
    player.connected = false;
    this.#events.emit("leave", player, reason);
    this.#events.changed();
  }

  /** @param {string | null} id */
  #stateOf(id) {
    return this.#states.get(id) ?? new SharedState();
  }

  /** @param {string | null} id */
  #refresh(id) {
    const frames = this.#outbox.requests.map((request) => request.frame);
    const unconfirmed = frames.filter((each) => each.t === "set" && (each.player ?? null) === id);
    const changes = this.#stateOf(id).refresh(unconfirmed.map((each) => each.patch));
    const player = id === null ? null : this.player(id);
    if (!changes || player === undefined) return;
    if (player) this.#events.emit("playerState", player, changes);
    else this.#events.emit("state", changes);
    this.#events.changed();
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
    this.#events.emit("host", host);
    this.#events.changed();
  }

  /** @param {GamesiteError} error */
  #lost(error) {
    this.#outbox.pause();
    if (this.#socket.state === "closed") this.#close(error.code === "goodbye" ? null : error);
    else if (this.status !== "connecting") this.#setStatus("reconnecting");
  }

  /** @param {GamesiteError | null} error */
  #close(error) {
    if (this.status === "closed") return;
    this.#socket.close(3000);
    this.#outbox.pause();
    this.#lease.stop();
    this.#setStatus("closed");
    const reason = error ?? new GamesiteError("closed", "You have left this room.");
    this.#outbox.fail(() => true, reason);
    this.#opened(reason);
    this.#events.emit("close", error);
    this.#done.abort();
  }

  /** @param {Api.Status} status */
  #setStatus(status) {
    if (status === this.status) return;
    this.status = status;
    this.#events.emit("status", status);
    this.#checkHost();
    this.#events.changed();
  }
}

/** @param {Api.Player} player */
function idOf(player) {
  if (!player?.id) throw new TypeError("Pass a player, such as room.player(id).");
  return player.id;
}

/** @param {string | null} to */
function audienceOf(to) {
  if (to === null) return "all";
  return to === "host" ? "host" : "me";
}

// Rooms, messages and shared state for a web game, through a Gamesite's relay.
// /gamesite.js serves this and all that it imports as one file. gamesite.d.ts describes the API.


/** @import * as Api from "./gamesite.js" */
/** @typedef {{id: string, token: string}} Ticket */

const SUBPROTOCOL = "gamesite.relay.v1";
const DEFAULT_LIMIT = 8;
const FIRST_TRIES = 6;

/** @param {string} link */
const codeIn = (link) => link.match(/[#&]room=(\w+)/)?.[1] ?? null;

/** @implements {Api.Gamesite} */
export class Gamesite {
  #url;
  #WebSocket;
  #game;
  #storage;
  /** @type {Map<string, Promise<Api.Room>>} Calls that are under way. */
  #entering = new Map();

  /** @param {Api.GamesiteOptions} options */
  constructor({ game, version, name = "", url = import.meta.url, WebSocket, storage }) {
    if (!/^https?:/i.test(url)) {
      throw new GamesiteError("no_url", "Pass the site’s address, with http or https, as `url`.");
    }
    WebSocket ??= globalThis.WebSocket;
    if (!WebSocket) {
      const advice = "Use Node 22, pass --experimental-websocket, or pass a class as `WebSocket`.";
      throw new GamesiteError("no_websocket", advice);
    }
    this.#url = new URL(url).origin;
    this.#WebSocket = WebSocket;
    this.#game = { game: game ?? "", version: String(version ?? "") };
    this.#storage = new SafeStorage(storage && (() => /** @type {Storage} */ (storage)));
    this.name = name;
  }

  get invitation() {
    return codeIn(globalThis.location?.hash ?? "");
  }

  /** @returns {Promise<Api.Listing[]>} */
  async list() {
    const query = new URLSearchParams(this.#game);
    return (await call(`${this.#url}/relay/api/v1/rooms?${query}`)).rooms;
  }

  /** @param {Api.CreateOptions} options */
  async create({ hostOnly, ...options } = {}) {
    const body = { ...options, host_only: hostOnly };
    // Other options ask for another room. The state may be random, as a shuffled deck is.
    const name = `create ${toJson({ ...body, state: undefined })}`;
    checkJson(body.state);
    return this.#once(name, () => this.#enter("rooms", body));
  }

  /**
   * @param {string} room
   * @param {Api.JoinOptions} options
   */
  async join(room, { password, watch = false } = {}) {
    const given = codeIn(String(room)) ?? String(room);
    // The site's own invite links have the bare code as their fragment.
    const name = given.replace(/^.*#/, "").trim().toUpperCase();
    return this.#once(toJson([name, password, watch]), async () => {
      const resumed = watch ? null : await this.#resume(name);
      return resumed ?? this.#enter("join", { room: given, password, watch });
    });
  }

  /** @param {Api.QuickJoinOptions} options */
  async quickJoin({ hostOnly, ...options } = {}) {
    if (this.invitation) return this.join(this.invitation);
    // A seat that was kept over a reload answers only the same call.
    const name = `quick-join ${options.limit ?? DEFAULT_LIMIT} ${Boolean(hostOnly)}`;
    return this.#once(name, async () => {
      const resumed = await this.#resume(name);
      return resumed ?? this.#enter("quick-join", { ...options, host_only: hostOnly }, name);
    });
  }

  /**
   * A call that is repeated before it is answered, as by a double click, gets the same room.
   * @param {string} name
   * @param {() => Promise<Api.Room>} enter
   * @returns {Promise<Api.Room>}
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
   * @returns {Promise<Api.Room>}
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

export { GamesiteError };
