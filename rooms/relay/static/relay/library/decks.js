// What we know of a room's decks.

import { Deck } from "./deck.js";
import { frozen } from "./values.js";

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

export class Decks {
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
