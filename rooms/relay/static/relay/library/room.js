// A room as a game sees it.

import { RoomConnection } from "./connection.js";
import { call } from "./http.js";
import { idOf } from "./player.js";
import { PRIVATE } from "./requests.js";
import { checkInteger, checkJson, checkString, checkText } from "./values.js";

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
export class Room {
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
