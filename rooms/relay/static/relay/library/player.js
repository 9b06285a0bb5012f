// A player as a game sees them.

/** @import { RoomConnection } from "./connection.js" */
/** @import { SharedState } from "./shared-state.js" */
/** @import * as Api from "./types.js" */

/**
 * @template [PlayerState=any]
 * @template [Message=any]
 * @template [PlayerLive=any]
 */
export class Player {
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
export function idOf(player) {
  if (!player?.id || typeof player.id !== "string") throw new TypeError("Pass a player, such as room.player(id).");
  return player.id;
}
