// Rooms, messages and shared state for a web game, through a Gamesite's relay.
// One file, so that it can be imported or copied. Its API is described in gamesite.d.ts.

/** @import * as Api from "./gamesite.js" */

const SUBPROTOCOL = "gamesite.relay.v1";
const DEFAULT_LIMIT = 8;
const HTTP_MS = 15_000;
const HTTP_TRIES = 4;
const PING_MS = 1000;
// The server names another host after five silent seconds, so this must be shorter.
const LEASE_MS = 4000;
const SILENT_MS = 6000;
const OPEN_MS = 12_000;
const FIRST_RETRY_MS = 200;
const LAST_RETRY_MS = 4000;
const FIRST_TRIES = 6;
const LEAVE_MS = 3000;
const OUTBOX_REQUESTS = 5000;
const OUTBOX_BYTES = 4 * 1024 * 1024;
// Kept free in a frame for the request's number.
const NUMBER_BYTES = 24;
// `replaced` is among them, since an attempt that we gave up can reach the server late.
const PASSING = /^(come_back|replaced|too_(slow|fast|big|many_sockets)|site_full|offline)$/;

/** @implements {Api.GamesiteError} */
export class GamesiteError extends Error {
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
const isHidden = () => globalThis.document?.hidden ?? false;
/** @param {number} ms */
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
/** @param {number} failures */
const backOff = (failures) =>
  Math.min(LAST_RETRY_MS, FIRST_RETRY_MS * 2 ** failures) * (0.5 + Math.random() / 2);

/** @param {string} link */
const codeIn = (link) => link.match(/[#&]room=(\w+)/)?.[1] ?? null;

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
 * A sandboxed frame throws at the mere mention of its storage, and Node has none.
 * @param {"localStorage" | "sessionStorage"} kind
 * @returns {NonNullable<Api.GamesiteOptions["storage"]>}
 */
function storageOrMemory(kind) {
  try {
    window[kind].getItem("");
    return window[kind];
  } catch {
    const memory = new Map();
    return { getItem: (key) => memory.get(key), setItem: (key, value) => memory.set(key, value) };
  }
}

/**
 * A game's own saves may have filled the storage, which must not keep its player out.
 * @param {NonNullable<Api.GamesiteOptions["storage"]>} storage
 * @param {string} key
 * @param {string} value
 */
function keep(storage, key, value) {
  try {
    storage.setItem(key, value);
  } catch (error) {
    console.warn(error);
  }
}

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
    try {
      response = await fetch(url, { ...request, signal: AbortSignal.timeout(HTTP_MS) });
      answer = await response.json();
    } catch {
      throw offline();
    }
    if (response.ok) return answer;
    if (answer.code !== "unavailable" || tries === HTTP_TRIES) {
      throw new GamesiteError(answer.code, answer.message);
    }
    await sleep(backOff(tries + 1));
  }
}

/**
 * @typedef {{id: string, token: string, watch: boolean, isReload?: boolean}} Ticket
 *
 * @typedef {object} Site
 * @property {string} url
 * @property {NonNullable<Api.GamesiteOptions["WebSocket"]>} WebSocket
 */

/** @implements {Api.Gamesite} */
export class Gamesite {
  /** @type {Site} */
  #site;
  #game;
  #storage;
  #tabStorage = storageOrMemory("sessionStorage");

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
    this.#site = { url: new URL(url).origin, WebSocket };
    this.#game = { game: game ?? "", version: String(version ?? "") };
    this.#storage = storage ?? storageOrMemory("localStorage");
    this.name = name;
  }

  get invitation() {
    return codeIn(globalThis.location?.hash ?? "");
  }

  /** @returns {Promise<Api.Listing[]>} */
  async list() {
    const query = new URLSearchParams(this.#game);
    return (await call(`${this.#site.url}/relay/api/v1/rooms?${query}`)).rooms;
  }

  /** @param {Api.CreateOptions} options */
  create({ hostOnly, ...options } = {}) {
    return this.#enter("rooms", { ...options, host_only: hostOnly });
  }

  /**
   * @param {string} room
   * @param {Api.JoinOptions} options
   */
  async join(room, { password, watch = false } = {}) {
    // The site's own invite links have the bare code as their fragment.
    const name = codeIn(String(room)) ?? String(room).replace(/^.*#/, "");
    const resumed = watch ? null : await this.#resume(name.trim().toUpperCase());
    return resumed ?? this.#enter("join", { room: name, password, watch });
  }

  /** @param {Api.QuickJoinOptions} options */
  async quickJoin({ hostOnly, ...options } = {}) {
    if (this.invitation) return this.join(this.invitation);
    // A seat that was kept over a reload answers only the same wish.
    const name = `quick-join ${options.limit ?? DEFAULT_LIMIT} ${Boolean(hostOnly)}`;
    const resumed = await this.#resume(name);
    return resumed ?? this.#enter("quick-join", { ...options, host_only: hostOnly }, name);
  }

  /**
   * @param {string} route
   * @param {Record<string, unknown>} wish
   * @param {string} name What a reloaded page asks for to get this seat back.
   */
  async #enter(route, wish, name = route) {
    const key = `gamesite identity ${this.#site.url}`;
    const who = { identity: this.#storage.getItem(key), player_name: this.name };
    const url = `${this.#site.url}/relay/api/v1/${route}`;
    // A cancelled prompt() gives null, which means the same as nothing.
    const fields = Object.entries({ ...wish, ...this.#game, ...who });
    const given = Object.fromEntries(fields.filter(([, value]) => value !== null));
    const { id, token, identity } = await call(url, given);
    if (identity) keep(this.#storage, key, identity);
    return this.#open({ id, token, watch: wish.watch === true }, name);
  }

  get #seatKey() {
    return `gamesite seat ${toJson([this.#site.url, this.#game])}`;
  }

  /**
   * The seat is written down only while the page is away, so a duplicated tab gets its own.
   * @param {Ticket} ticket
   * @param {string} name
   * @returns {Promise<Api.Room>}
   */
  #open(ticket, name) {
    return Room.open(this.#site, ticket, (room, until) => {
      const names = [name, room.code, room.id.toUpperCase()];
      keep(this.#tabStorage, this.#seatKey, until ? toJson({ ticket, names, until }) : "");
    });
  }

  /** @param {string} name */
  async #resume(name) {
    const kept = JSON.parse(this.#tabStorage.getItem(this.#seatKey) || "null");
    if (!kept?.names.includes(name) || Date.now() > kept.until) return null;
    keep(this.#tabStorage, this.#seatKey, "");
    return this.#open({ ...kept.ticket, isReload: true }, kept.names[0]).catch(() => null);
  }
}

/** A socket that comes back by itself, and notices when it has silently died. */
class Line {
  /** @type {WebSocket | null} */
  #socket = null;
  #site;
  #ticket;
  #room;
  #failures = 0;
  #retry = 0;
  #beat = 0;
  /** When to give up, unless something is heard first. */
  #deadline = Infinity;
  /** @type {any[] | null} What comes before the welcome: a replay counts only if it is whole. */
  #missed = [];

  /**
   * @param {Site} site
   * @param {Ticket} ticket
   * @param {object} room
   * @param {() => {epoch: number, seq: number}} room.position
   * @param {(frame: any) => void} room.receive
   * @param {(error: GamesiteError, failures: number) => void} room.lost
   */
  constructor(site, ticket, room) {
    this.#site = site;
    this.#ticket = ticket;
    this.#room = room;
  }

  connect() {
    this.close();
    const { id, token, watch } = this.#ticket;
    const { epoch, seq } = this.#room.position();
    const query = `epoch=${epoch}&seq=${seq}&hidden=${isHidden()}&watch=${watch}`;
    const url = `${this.#site.url.replace("http", "ws")}/relay/v1/${id}?${query}`;
    const openedAt = Date.now();
    /** @type {WebSocket} */
    const socket = new this.#site.WebSocket(url, [SUBPROTOCOL, `seat.${token}`]);
    this.#socket = socket;
    this.#deadline = performance.now() + OPEN_MS;
    this.#beat = setInterval(() => {
      if (performance.now() > this.#deadline) this.#lose(offline());
      else this.ping();
    }, PING_MS);
    socket.onclose = socket.onerror = () => socket === this.#socket && this.#lose(offline());
    socket.onmessage = ({ data }) => {
      if (socket === this.#socket) this.#receive(JSON.parse(data), openedAt);
    };
  }

  /** After a sleep or a change of network, finds out at once whether the socket still works. */
  wake() {
    if (this.#socket) this.ping();
    else this.connect();
  }

  ping() {
    const seq = this.#missed ? 0 : this.#room.position().seq;
    this.send(toJson({ t: "ping", at: Date.now(), seq, hidden: isHidden() }));
    if (this.#deadline === Infinity) this.#deadline = performance.now() + SILENT_MS;
  }

  /** @param {string} text */
  send(text) {
    if (this.#socket?.readyState === 1) this.#socket.send(text);
  }

  close() {
    clearTimeout(this.#retry);
    clearInterval(this.#beat);
    const socket = this.#socket;
    this.#socket = null;
    this.#missed = [];
    // Code 1000 would give up the seat.
    socket?.close(3000);
  }

  /**
   * @param {any} frame
   * @param {number} openedAt
   */
  #receive(frame, openedAt) {
    this.#deadline = Infinity;
    if (frame.t === "closing") return this.#lose(new GamesiteError(frame.code, frame.message));
    if (frame.t === "nudge") return this.ping();
    if (frame.t === "welcome") {
      // It answers the opening as a pong answers a ping.
      Object.assign(frame, { at: openedAt, missed: this.#missed });
      [this.#failures, this.#missed] = [0, null];
    }
    if (this.#missed) this.#missed.push(frame);
    else this.#room.receive(frame);
  }

  /** @param {GamesiteError} error */
  #lose(error) {
    this.close();
    this.#retry = setTimeout(() => this.connect(), backOff(this.#failures++));
    this.#room.lost(error, this.#failures);
  }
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
  #onRefusal;
  #isLive = false;
  #bytes = 0;
  #sent = 0;
  #n = 0;
  #timer = 0;
  /** When the allowances of messages and of bytes will be whole again. */
  #wholeAt = [0, 0];

  /**
   * @param {(text: string) => void} send
   * @param {(error: GamesiteError) => void} onRefusal
   */
  constructor(send, onRefusal) {
    this.#send = send;
    this.#onRefusal = onRefusal;
  }

  /** @param {object} content */
  add(content) {
    const json = toJson(content);
    const bytes = new TextEncoder().encode(json).length + NUMBER_BYTES;
    const { message_bytes: most, json_depth: deepest } = this.limits;
    if (bytes > most) throw new GamesiteError("too_big", `That is over ${most} bytes.`);
    if (depthOf(json) > deepest + 1) {
      throw new GamesiteError("too_deep", `That is nested more than ${deepest} deep.`);
    }
    if (this.requests.length >= OUTBOX_REQUESTS || this.#bytes + bytes > OUTBOX_BYTES) {
      throw new GamesiteError("outbox_full", "Too much is waiting to be sent.");
    }
    // Parsed again, so that it is what the others will get, whatever becomes of the original.
    const frame = JSON.parse(json);
    // The room could not read it, and so would never answer.
    if (frame.t === "send" && !("data" in frame)) throw new TypeError("Send JSON.");
    const last = this.requests.at(-1);
    const replaced = last && !last.n && supersedes(frame, last.frame) && this.requests.pop();
    const { answer, settle } = replaced || newAnswer(this.#onRefusal);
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

  pause() {
    this.#isLive = false;
    clearTimeout(this.#timer);
  }

  /** @param {number} n The room's last. All that is still here is sent again, numbered on. */
  resume(n) {
    for (const request of this.requests) request.n = 0;
    [this.#n, this.#sent, this.#isLive, this.#wholeAt] = [n, 0, true, [0, 0]];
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
    const allowances = [
      [1, messages_per_second, message_burst],
      [bytes, bytes_per_second, byte_burst],
    ].map(([amount, rate, burst], index) => {
      const msEach = 1000 / (rate * 0.9);
      const wholeAt = Math.max(now, this.#wholeAt[index]) + amount * msEach;
      return { wholeAt, wait: wholeAt - now - Math.max(amount, burst / 2) * msEach };
    });
    const wait = Math.round(Math.max(...allowances.map((each) => each.wait)));
    if (wait <= 0) this.#wholeAt = allowances.map((each) => each.wholeAt);
    return wait;
  }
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

/** @param {(error: GamesiteError) => void} onRefusal */
function newAnswer(onRefusal) {
  /** @type {Request["settle"]} */
  let settle = () => {};
  /** @type {Promise<void>} */
  const answer = new Promise((resolve, reject) => {
    settle = (error) => (error ? reject(error) : resolve());
  });
  // Handled here, so that nobody has to wait for it.
  answer.catch(onRefusal);
  return { answer, settle };
}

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

/** @typedef {(frame: object, options?: Api.RequestOptions) => Promise<void>} Ask */

/** @implements {Api.Player} */
class Player {
  name = "";
  colour = 0;
  connected = false;
  owner = false;
  plain = false;
  #shared;
  #ask;

  /**
   * @param {string} id
   * @param {SharedState} shared
   * @param {Ask} ask
   */
  constructor(id, shared, ask) {
    this.id = id;
    this.#shared = shared;
    this.#ask = ask;
  }

  get state() {
    return this.#shared.view;
  }

  /** @type {Api.Player["setState"]} */
  setState(patch, options) {
    return this.#ask({ t: "set", player: this.id, patch }, options);
  }

  /** @type {Api.Player["send"]} */
  send(data, options) {
    return this.#ask({ t: "send", to: this.id, data: data ?? null }, options);
  }
}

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

  #site;
  #ticket;
  #line;
  #outbox;
  /** @type {Map<string, Player>} */
  #players = new Map();
  /** @type {Map<string | null, SharedState>} By player. The room's own is under null. */
  #states = new Map([[null, new SharedState()]]);
  /** @type {Map<string, Set<Function>>} */
  #listeners = new Map();
  /** @type {(() => void)[] | null} Events wait here until the game has had time to listen. */
  #early = [];
  #isChanged = false;
  #position = { epoch: 0, seq: 0 };
  #joined = 0;
  #isHostOnly = false;
  /** @type {{id: string | null, term: string, isYielded: boolean}} Not "", which is a watcher's id. */
  #hosting = { id: null, term: "", isYielded: false };
  /** @type {Player | null} */
  #lastHost = null;
  /** The end of our right to be the host, on the clock that runs in sleep and the steady one. */
  #lease = { wall: 0, steady: 0, timer: 0 };
  #clock = { offset: 0, roundTrip: Infinity };
  #isLeaving = false;
  #done = new AbortController();
  /** @type {(error?: GamesiteError) => void} */
  #opened = () => {};

  /**
   * @param {Site} site
   * @param {Ticket} ticket
   * @param {(room: Room, until: number) => void} keepSeat Called as the page goes and returns.
   * @returns {Promise<Room>}
   */
  static open(site, ticket, keepSeat) {
    const room = new Room(site, ticket);
    room.#followPage(keepSeat);
    return new Promise((resolve, reject) => {
      room.#opened = (error) => (error ? reject(error) : resolve(room));
      room.#line.connect();
    });
  }

  /**
   * @param {Site} site
   * @param {Ticket} ticket
   */
  constructor(site, ticket) {
    this.#site = site;
    this.#ticket = ticket;
    this.me = this.#newPlayer("");
    this.#line = new Line(site, ticket, {
      position: () => this.#position,
      receive: (frame) => this.#receive(frame),
      lost: (error, failures) => this.#lost(error, failures),
    });
    this.#outbox = new Outbox((text) => this.#line.send(text), this.#refused);
  }

  get players() {
    return [...this.#players.values()];
  }

  get state() {
    return this.#stateOf(null).view;
  }

  get isHost() {
    const { id, isYielded } = this.#hosting;
    const hasLease = Date.now() < this.#lease.wall && performance.now() < this.#lease.steady;
    return this.status === "connected" && id === this.me.id && !isYielded && hasLease;
  }

  get host() {
    const host = this.player(this.#hosting.id ?? "") ?? null;
    return host === this.me && !this.isHost ? null : host;
  }

  get inviteLink() {
    const page = globalThis.location?.href.split("#")[0] ?? `${this.#site.url}/developers`;
    return `${page}#room=${this.code}`;
  }

  /** @param {string} id */
  player(id) {
    return this.#players.get(id);
  }

  now() {
    return Math.round(performance.now() + this.#clock.offset);
  }

  /** @type {Api.Room["on"]} */
  on(name, listener) {
    const listeners = this.#listeners.get(name) ?? new Set();
    this.#listeners.set(name, listeners.add(listener));
    return () => void listeners.delete(listener);
  }

  /** @type {Api.Room["send"]} */
  send(data, options) {
    return this.#ask({ t: "send", data: data ?? null }, options);
  }

  /** @type {Api.Room["sendToHost"]} */
  sendToHost(data) {
    return this.#ask({ t: "send", to: "host", data: data ?? null });
  }

  /** @type {Api.Room["chat"]} */
  chat(text) {
    return this.#ask({ t: "say", text: String(text) });
  }

  /** @type {Api.Room["setState"]} */
  setState(patch, options) {
    return this.#ask({ t: "set", patch }, this.#isHostOnly ? { asHost: true } : options);
  }

  lock(locked = true) {
    return this.#ask({ t: "lock", locked: Boolean(locked) }, { asHost: true });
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
    this.#hosting.isYielded = true;
    this.#line.send(toJson({ t: "leave" }));
  }

  /**
   * @param {string} action
   * @param {object} fields
   */
  async #post(action, fields) {
    const url = `${this.#site.url}/relay/api/v1/rooms/${this.id}/${action}`;
    await call(url, { ...fields, token: this.#ticket.token });
  }

  /** @type {Ask} */
  #ask = (/** @type {any} */ frame, { asHost = false } = {}) => {
    if (frame.t === "set") frame.patch = withNulls(frame.patch);
    if (asHost || (frame.player ?? this.me.id) !== this.me.id) frame.term = this.#hosting.term;
    try {
      this.#check(frame);
      const answer = this.#outbox.add(frame);
      if (frame.t === "set") this.#refresh(frame.player ?? null);
      return answer;
    } catch (error) {
      if (!(error instanceof GamesiteError)) throw error;
      const { answer, settle } = newAnswer(this.#refused);
      settle(error);
      return answer;
    }
  };

  /** @param {GamesiteError} error */
  #refused = (error) => {
    if (this.status !== "closed") this.#emit("error", error);
  };

  /** @param {{term?: string}} frame */
  #check({ term }) {
    if (this.#isLeaving || this.status === "closed") {
      throw new GamesiteError("closed", "You are no longer in this room.");
    }
    if (this.#ticket.watch) throw new GamesiteError("watching", "You are only watching.");
    if (term !== undefined && !this.isHost) {
      throw new GamesiteError("not_host", "Only the host can do that.");
    }
  }

  /** @param {any} frame */
  #receive(frame) {
    this.#position.seq = frame.seq ?? this.#position.seq;
    if (frame.t === "welcome") this.#welcome(frame);
    else this.#apply(frame);
    this.#noteHost();
  }

  /** @param {any} frame */
  #apply(frame) {
    const sender = /** @type {Player} */ (this.player(frame.sender));
    switch (frame.t) {
      case "message":
        return this.#emit("message", frame.data, sender, audienceOf(frame.to));
      case "chat":
        return this.#emit("chat", frame.text, sender);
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
        this.#hosting.isYielded = true;
        this.#noteHost();
        return this.#line.send(toJson({ t: "yielded" }));
      case "pong":
        return this.#renew(frame);
      case "notice":
        return this.#emit("notice", frame.message, frame.kind);
      case "error":
        return this.#emit("error", new GamesiteError(frame.code, frame.message));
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
    this.#clock.roundTrip = Infinity;
    this.#renew(welcome);
    if (this.status === "connecting") this.#begin(welcome);
    else if (welcome.snapshot) this.#bridgeGap(welcome);
    else this.#catchUp(welcome);
    this.#position = { epoch: welcome.epoch, seq: welcome.seq };
    this.#joined = welcome.joined;
    this.#line.ping();
    this.#sayGoodbye();
  }

  /** @param {any} welcome */
  #begin({ you, snapshot, n }) {
    this.me = this.#newPlayer(you ?? "");
    this.#load(snapshot);
    this.#goLive(n);
    if (this.#ticket.isReload) this.#emit("gap", "reload");
    this.#opened();
    setTimeout(() => this.#releaseEvents());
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
  #bridgeGap({ snapshot, epoch, joined, n }) {
    /** @type {Api.GapReason} */
    let gap = epoch === this.#position.epoch ? "overflow" : "restart";
    if (joined !== this.#joined) gap = "seat_expired";
    const ownState = this.me.state;
    // Listeners run only once the picture is whole.
    this.#early ??= [];
    // What may have been done already is never sent again. A restart forgets only messages.
    const isUnsure = (/** @type {Request} */ request) =>
      request.n <= n || gap === "seat_expired" || (gap === "restart" && request.frame.t !== "set");
    const message = "The connection broke before the room could confirm this.";
    const error = new GamesiteError("unconfirmed", message);
    this.#outbox.fail((request) => request.n > 0 && isUnsure(request), error);
    this.#load(snapshot);
    this.#goLive(n);
    if (gap === "seat_expired" && Object.keys(ownState).length) this.me.setState(ownState);
    this.#emit("gap", gap);
    this.#releaseEvents();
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
    this.#changed();
  }

  /** @param {string} id */
  #newPlayer(id) {
    const shared = new SharedState();
    this.#states.set(id, shared);
    return new Player(id, shared, this.#ask);
  }

  /** @param {any} view */
  #showPlayer({ id, name, colour, connected, owner, plain }) {
    const known = this.player(id);
    const player = known ?? (id === this.me.id ? this.me : this.#newPlayer(id));
    const wasConnected = player.connected;
    this.#players.set(id, Object.assign(player, { name, colour, connected, owner, plain }));
    if (!known) this.#emit("join", player);
    else if (player !== this.me && connected !== wasConnected) {
      this.#emit(connected ? "return" : "drop", player);
    }
    this.#changed();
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
    this.#emit("leave", player, reason);
    this.#changed();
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
    if (player) this.#emit("playerState", player, changes);
    else this.#emit("state", changes);
    this.#changed();
  }

  /**
   * @param {string | null} id
   * @param {string} term
   */
  #setHost(id, term) {
    this.#hosting = { id, term, isYielded: false };
  }

  /** @param {{at: number, now: number}} answer To what we sent at `at`. */
  #renew({ at, now }) {
    const roundTrip = Math.max(0, Date.now() - at);
    const left = LEASE_MS - roundTrip;
    clearTimeout(this.#lease.timer);
    const timer = setTimeout(() => this.#noteHost(), Math.max(0, left) + 10);
    this.#lease = { wall: Date.now() + left, steady: performance.now() + left, timer };
    const offset = now + roundTrip / 2 - performance.now();
    // The quickest answer tells the time best, unless a clock has jumped since.
    const hasJumped = Math.abs(offset - this.#clock.offset) > roundTrip + this.#clock.roundTrip;
    if (roundTrip <= this.#clock.roundTrip || hasJumped) this.#clock = { offset, roundTrip };
  }

  #noteHost() {
    const { host } = this;
    if (host === this.#lastHost) return;
    this.#lastHost = host;
    this.#emit("host", host);
    this.#changed();
  }

  /**
   * @param {GamesiteError} error
   * @param {number} failures
   */
  #lost(error, failures) {
    this.#outbox.pause();
    const isFirst = this.status === "connecting";
    if (error.code === "goodbye") this.#close(null);
    else if (!PASSING.test(error.code) || (isFirst && failures >= FIRST_TRIES)) this.#close(error);
    else if (!isFirst) this.#setStatus("reconnecting");
  }

  /** @param {GamesiteError | null} error */
  #close(error) {
    if (this.status === "closed") return;
    this.#line.close();
    this.#outbox.pause();
    clearTimeout(this.#lease.timer);
    this.#setStatus("closed");
    const reason = error ?? new GamesiteError("closed", "You have left this room.");
    this.#outbox.fail(() => true, reason);
    this.#opened(reason);
    this.#emit("close", error);
    this.#done.abort();
  }

  /** @param {Api.Status} status */
  #setStatus(status) {
    if (status === this.status) return;
    this.status = status;
    this.#emit("status", status);
    this.#noteHost();
    this.#changed();
  }

  /** @param {(room: Room, until: number) => void} keepSeat */
  #followPage(keepSeat) {
    if (!globalThis.document) return;
    const { signal } = this.#done;
    let isAway = false;
    const wake = () => isAway || this.#line.wake();
    const go = () => {
      if (this.status === "connecting" || this.#isLeaving) return;
      isAway = true;
      const until = Date.now() + this.#outbox.limits.seat_wait_seconds * 1000;
      if (!this.#ticket.watch) keepSeat(this, until);
      this.#line.close();
      this.#lost(offline(), 0);
    };
    const comeBack = () => {
      if (!isAway) return;
      isAway = false;
      keepSeat(this, 0);
      wake();
    };
    document.addEventListener("visibilitychange", wake, { signal });
    addEventListener("online", wake, { signal });
    addEventListener("pagehide", go, { signal });
    addEventListener("pageshow", comeBack, { signal });
  }

  #changed() {
    if (this.#isChanged) return;
    this.#isChanged = true;
    queueMicrotask(() => {
      this.#isChanged = false;
      this.#emit("change");
    });
  }

  #releaseEvents() {
    for (const event of this.#early ?? []) event();
    this.#early = null;
  }

  /**
   * @template {keyof Api.Events} Name
   * @param {Name} name
   * @param {Api.Events[Name]} args
   */
  #emit(name, ...args) {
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
    if (this.#early) this.#early.push(run);
    else run();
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

/** @param {Api.Patch} patch */
function withNulls(patch) {
  if (typeof patch !== "object" || patch === null || Array.isArray(patch)) {
    throw new TypeError("setState takes an object, such as { score: 1 }.");
  }
  if (Object.values(patch).some((value) => ["function", "symbol"].includes(typeof value))) {
    throw new TypeError("State must be JSON.");
  }
  return Object.fromEntries(Object.entries(patch).map(([key, value]) => [key, value ?? null]));
}
