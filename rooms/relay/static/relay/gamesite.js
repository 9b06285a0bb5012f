// Rooms, messages and shared state for a web game, through a Gamesite's relay.
// /gamesite.js serves this and all that it imports as one file. The published types are generated from its JSDoc.

import { GamesiteError, isTemporary } from "../rooms/errors.js";
import { toJson } from "../rooms/outbox.js";
import { ReconnectingSocket } from "../rooms/reconnecting-socket.js";
import { keepOverReload, readSaved, SafeStorage, tabStorage } from "../rooms/storage.js";
import { Deck } from "./library/deck.js";
import { isInRoomPage, joinRoomPage } from "./library/frame.js";
import { call } from "./library/http.js";
import { Interpolator } from "./library/interpolator.js";
import { Player } from "./library/player.js";
import { Room } from "./library/room.js";
import { checkJson } from "./library/values.js";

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
export * from "./library/types.js";

/** @param {string} url Of the site, which may be under a path, or of this module on it. */
function siteAddress(url) {
  const { origin, pathname } = new URL(url);
  return origin + pathname.replace(/(\/static(\/\w+)?\/relay)?\/gamesite\.js$|\/+$/, "");
}
