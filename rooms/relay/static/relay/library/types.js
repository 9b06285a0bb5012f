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
