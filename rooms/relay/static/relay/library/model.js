// What we know of a room, kept up to date from its snapshots and events.

import { Decks } from "./decks.js";
import { Player } from "./player.js";
import { PRIVATE } from "./requests.js";
import { SharedState } from "./shared-state.js";
import { frozen } from "./values.js";

/** @import { RoomConnection } from "./connection.js" */
/** @import { StateId } from "./requests.js" */
/** @import * as Api from "./types.js" */

export class RoomModel {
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
