// A deck that the server shuffles and deals.

import { idOf } from "./player.js";
import { checkInteger, checkJson } from "./values.js";

/** @import { RoomConnection } from "./connection.js" */
/** @import { Player } from "./player.js" */

const AS_HOST = { asHost: true };

/**
 * Each call moves all of its cards or none. The deck changes when the server has accepted it.
 * @template [Card=any]
 */
export class Deck {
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
