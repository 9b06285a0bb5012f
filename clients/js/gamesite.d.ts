// Generated from rooms/relay/static/relay/ by `make clients`. Do not edit.
declare class GamesiteError extends Error {
    /**
     * @param {string} code
     * @param {string} message
     */
    constructor(code: string, message: string);
    code: string;
}

/**
 * Each call moves all of its cards or none. The deck changes when the server has accepted it.
 * @template [Card=any]
 */
declare class Deck<Card = any> {
    private constructor();
    /** @readonly */
    readonly name: string;
    /** @returns {readonly Card[]} Your cards, in the order in which you got them. */
    get hand(): readonly Card[];
    /** @returns {readonly {card: Card, playerId: string | null}[]} The face-up cards, oldest first. */
    get table(): readonly {
        card: Card;
        playerId: string | null;
    }[];
    /** How many cards are left to draw. */
    get remaining(): number;
    /** How many cards are in the discards. */
    get discarded(): number;
    /** How many cards it has in all: 0 until it is created. */
    get size(): number;
    /**
     * How many cards a player holds.
     * @param {Player} player
     */
    handSize(player: Player): number;
    /**
     * For the host: makes a shuffled deck, in place of one of this name. No cards deletes it.
     * @param {readonly Card[]} cards
     * @returns {Promise<void>}
     */
    create(cards: readonly Card[]): Promise<void>;
    /**
     * For the host: gives `count` cards to each of `players`, by default to everybody.
     * @param {number} [count]
     * @param {readonly Player[]} [players]
     * @returns {Promise<void>}
     */
    deal(count?: number, players?: readonly Player[]): Promise<void>;
    /**
     * For the host: turns the top cards face up onto the table.
     * @returns {Promise<Card[]>}
     */
    reveal(count?: number): Promise<Card[]>;
    /**
     * For the host: moves the cards on the table to the discards.
     * @returns {Promise<void>}
     */
    clearTable(): Promise<void>;
    /**
     * For the host: puts the discards back, and shuffles the cards that remain.
     * @returns {Promise<void>}
     */
    shuffle(): Promise<void>;
    /**
     * Takes the top cards into your hand.
     * @returns {Promise<Card[]>}
     */
    draw(count?: number): Promise<Card[]>;
    /**
     * Puts cards from your hand face up onto the table.
     * @param {Card[]} cards
     * @returns {Promise<void>}
     */
    play(...cards: Card[]): Promise<void>;
    /**
     * Puts cards from your hand face down onto the discards.
     * @param {Card[]} cards
     * @returns {Promise<void>}
     */
    discard(...cards: Card[]): Promise<void>;
    #private;
}

/**
 * Keeps recent values with their times, and gives the value for any moment between them.
 * @template [Value=any]
 */
declare class Interpolator<Value = any> {
    /**
     * @param {number} time When the value was true, as by the sender's `room.now()`.
     * @param {Value} value
     */
    add(time: number, value: Value): void;
    /**
     * @param {number} time
     * @returns {Value | undefined} Never a guess beyond the first or the last value.
     */
    at(time: number): Value | undefined;
    #private;
}

/**
 * Each call resolves when the room has accepted it. You do not have to await it.
 * @template [State=any]
 * @template [PlayerState=any]
 * @template [Message=any]
 * @template [PrivateState=any]
 * @template [PlayerLive=any]
 * @template [RoomLive=any]
 */
declare class Room<State = any, PlayerState = any, Message = any, PrivateState = any, PlayerLive = any, RoomLive = any> {
    private constructor();
    get id(): string;
    get code(): string;
    get name(): string;
    get game(): string;
    get version(): string;
    get limit(): number;
    get locked(): boolean;
    get watchers(): number;
    /** @returns {Api.Status} */
    get status(): Status;
    /** This page's address, with the code in its fragment. */
    get inviteLink(): string;
    /** @returns {Player<PlayerState, Message, PlayerLive>} While you only watch, it is not among `players`. */
    get me(): Player<PlayerState, Message, PlayerLive>;
    /** @returns {Player<PlayerState, Message, PlayerLive>[]} In the order in which they joined. */
    get players(): Player<PlayerState, Message, PlayerLive>[];
    /** @returns {Player<PlayerState, Message, PlayerLive> | null} */
    get host(): Player<PlayerState, Message, PlayerLive> | null;
    get isHost(): boolean;
    /** @returns {Api.StateOf<State>} */
    get state(): StateOf<State>;
    /** @returns {Api.StateOf<PrivateState>} What only you get. */
    get privateState(): StateOf<PrivateState>;
    /** @returns {RoomLive | undefined} The room's latest live value. */
    get live(): RoomLive | undefined;
    /** @returns {Api.Scores | null} The last match's scores. */
    get result(): Scores | null;
    /**
     * @param {string} id
     * @returns {Player<PlayerState, Message, PlayerLive> | undefined}
     */
    player(id: string): Player<PlayerState, Message, PlayerLive> | undefined;
    /** The server's clock, in milliseconds since 1970. */
    now(): number;
    /**
     * @template {keyof Api.Events} Name
     * @param {Name} name
     * @param {(...args: Api.Events<State, PlayerState, Message, PrivateState, PlayerLive, RoomLive>[Name]) => void} listener
     * @returns {() => void} It removes the listener.
     */
    on<Name extends keyof Events>(name: Name, listener: (...args: Events<State, PlayerState, Message, PrivateState, PlayerLive, RoomLive>[Name]) => void): () => void;
    /**
     * To everybody else.
     * @param {Message} data
     * @param {Api.RequestOptions} [options]
     * @returns {Promise<void>}
     */
    send(data: Message, options?: RequestOptions): Promise<void>;
    /**
     * To whoever is the host when it arrives, which may be you.
     * @param {Message} data
     * @returns {Promise<void>}
     */
    sendToHost(data: Message): Promise<void>;
    /**
     * To everybody, you included, if the site's moderators allow it.
     * @param {string} text
     * @returns {Promise<void>}
     */
    chat(text: string): Promise<void>;
    /**
     * @param {Api.Patch<State>} patch
     * @param {Api.WriteOptions<State>} [options]
     * @returns {Promise<void>}
     */
    setState(patch: Patch<State>, options?: WriteOptions<State>): Promise<void>;
    /**
     * Adds to a number in the state, on the server, and resolves to the sum.
     * @param {Api.NumberKey<State>} key
     * @param {number} [amount]
     * @param {Api.RequestOptions} [options]
     * @returns {Promise<number>}
     */
    add(key: NumberKey<State>, amount?: number, options?: RequestOptions): Promise<number>;
    /**
     * @param {Api.Patch<PrivateState>} patch
     * @param {Api.WriteOptions<PrivateState>} [options]
     * @returns {Promise<void>}
     */
    setPrivateState(patch: Patch<PrivateState>, options?: WriteOptions<PrivateState>): Promise<void>;
    /**
     * For the host: replaces the room's live value. It is not stored, and only the latest is sent.
     * @param {RoomLive} value
     */
    setLive(value: RoomLive): void;
    /**
     * The room's live value as it was `delay` milliseconds ago (100 by default), interpolated.
     * @param {number} [delay]
     * @returns {RoomLive | undefined}
     */
    smooth(delay?: number): RoomLive | undefined;
    /**
     * The deck of this name. It is empty until the host creates it.
     * @template [Card=any]
     * @returns {Deck<Card>}
     */
    deck<Card = any>(name?: string): Deck<Card>;
    /**
     * The server rolls, and everybody sees that you did.
     * @param {Api.RollOptions} [options]
     * @returns {Promise<number[]>}
     */
    roll(options?: RollOptions): Promise<number[]>;
    /**
     * Shows your last roll to everybody.
     * @returns {Promise<void>}
     */
    revealDice(): Promise<void>;
    /**
     * For the host: ends a match.
     * @param {Api.Scores} scores
     * @returns {Promise<void>}
     */
    finish(scores: Scores): Promise<void>;
    /**
     * For the host: stops new players from joining.
     * @returns {Promise<void>}
     */
    lock(locked?: boolean): Promise<void>;
    /**
     * For the room's creator.
     * @param {Player} player
     */
    remove(player: Player): Promise<void>;
    /** For the room's creator. */
    end(): Promise<void>;
    /**
     * Reports a player, or the room, to the site's moderators.
     * @param {{reason: Api.ReportReason, player?: Player, note?: string}} report
     */
    report({ reason, player, note }: {
        reason: ReportReason;
        player?: Player;
        note?: string;
    }): Promise<void>;
    /** Sends what is queued, and gives up the seat. */
    leave(): Promise<void>;
    #private;
}

/** @import { RoomConnection } from "./connection.js" */
/** @import { SharedState } from "./shared-state.js" */
/** @import * as Api from "./types.js" */
/**
 * @template [PlayerState=any]
 * @template [Message=any]
 * @template [PlayerLive=any]
 */
declare class Player<PlayerState = any, Message = any, PlayerLive = any> {
    private constructor();
    /** @readonly @type {string} */
    readonly name: string;
    /**
     * The lowest number from 1 that was free when they joined.
     * @readonly @type {number}
     */
    readonly colour: number;
    /**
     * False while they are disconnected and their seat is held.
     * @readonly @type {boolean}
     */
    readonly connected: boolean;
    /**
     * They created the room.
     * @readonly @type {boolean}
     */
    readonly owner: boolean;
    /**
     * A plain relay client, which has no state and is never the host.
     * @readonly @type {boolean}
     */
    readonly plain: boolean;
    /** @readonly */
    readonly id: string;
    /** @returns {Api.StateOf<PlayerState>} */
    get state(): StateOf<PlayerState>;
    /** @returns {Api.Dice | null} Their last roll. */
    get dice(): Dice | null;
    /** @returns {PlayerLive | undefined} Their latest live value. */
    get live(): PlayerLive | undefined;
    /**
     * Your own, or anybody's if you are the host.
     * @param {Api.Patch<PlayerState>} patch
     * @param {Api.WriteOptions<PlayerState>} [options]
     * @returns {Promise<void>}
     */
    setState(patch: Patch<PlayerState>, options?: WriteOptions<PlayerState>): Promise<void>;
    /**
     * Adds to a number in their state, on the server, and resolves to the sum.
     * @param {Api.NumberKey<PlayerState>} key
     * @param {number} [amount]
     * @param {Api.RequestOptions} [options]
     * @returns {Promise<number>}
     */
    add(key: NumberKey<PlayerState>, amount?: number, options?: RequestOptions): Promise<number>;
    /**
     * To this player alone.
     * @param {Message} data
     * @param {Api.RequestOptions} [options]
     * @returns {Promise<void>}
     */
    send(data: Message, options?: RequestOptions): Promise<void>;
    /**
     * For `room.me`: replaces your live value. It is not stored, and only the latest is sent.
     * @param {PlayerLive} value
     */
    setLive(value: PlayerLive): void;
    /**
     * Their live value as it was `delay` milliseconds ago (100 by default), interpolated.
     * @param {number} [delay]
     * @returns {PlayerLive | undefined}
     */
    smooth(delay?: number): PlayerLive | undefined;
    #private;
}

/**
 * Plain objects, arrays, strings, finite numbers, booleans and null. Anything else is a `TypeError`.
 */
type Json = any;
/**
 * Never changed in place: each change makes a new object. Any key may be missing.
 */
type StateOf<T> = { readonly [Key in keyof T]?: T[Key]; };
/**
 * The state of a game that gives no types.
 */
type State = Readonly<Record<string, Json>>;
/**
 * Replaces the keys that it has. `null` or `undefined` deletes one.
 */
type Patch<T = any> = { [Key in keyof T]?: T[Key] | null | undefined; };
/**
 * The keys that hold numbers.
 */
type NumberKey<T> = keyof { [Key in keyof T as NonNullable<T[Key]> extends number ? Key : never]: 0; } & string;
type Status = "connecting" | "connected" | "reconnecting" | "closed";
/**
 * `dropped`: they did not reconnect in time. `unknown`: they left during a gap.
 */
type LeaveReason = "left" | "dropped" | "removed" | "unknown";
type GapReason = "restart" | "overflow" | "seat_expired" | "reload";
type ReportReason = "abuse" | "name" | "spam" | "cheating" | "other";
/**
 * Whole points by player id. More is better.
 */
type Scores = Readonly<Record<string, number>>;
type GamesiteOptions = {
    /**
     * Only clients with the same game and version meet.
     */
    game: string;
    version?: string | undefined;
    /**
     * The player's name. Without one, they keep their last or get a generated one.
     */
    name?: string | undefined;
    /**
     * The site's address. The default is where this module came from.
     */
    url?: string | undefined;
    /**
     * For a runtime that has none of its own.
     */
    WebSocket?: (new (url: string, protocols: string[]) => any) | undefined;
    /**
     * Keeps the player's identity. The default is `localStorage`, or else memory.
     */
    storage?: {
        getItem(key: string): string | null;
        setItem(key: string, value: string): void;
    } | undefined;
};
type QuickJoinOptions<T = any> = {
    /**
     * Seats in the room, from 1 to 1,000. The default is 8.
     */
    limit?: number | undefined;
    /**
     * A new room's initial state.
     */
    state?: Patch<T> | undefined;
    /**
     * Only the host may change the room's state.
     */
    hostOnly?: boolean | undefined;
};
/**
 * A `private` room is not listed, so it can be joined only by its code or link.
 */
type CreateOptions<T = any> = QuickJoinOptions<T> & {
    name?: string;
    private?: boolean;
    password?: string;
};
type JoinOptions = {
    password?: string | undefined;
    /**
     * Take no seat, and receive only what is sent to everybody.
     */
    watch?: boolean | undefined;
};
type RequestOptions = {
    /**
     * Refuse this if the host has changed by the time it arrives.
     */
    asHost?: boolean | undefined;
};
/**
 * With `if`, the write is refused with `changed` unless those keys have those values.
 */
type WriteOptions<T = any> = RequestOptions & {
    if?: Patch<T>;
};
type Listing = {
    id: string;
    name: string;
    players: number;
    limit: number;
    open: boolean;
};
type RollOptions = {
    /**
     * 6 by default.
     */
    sides?: number | undefined;
    /**
     * 1 by default.
     */
    count?: number | undefined;
    /**
     * Only you get the values, until `revealDice`.
     */
    secret?: boolean | undefined;
};
type Dice = {
    /**
     * Null while another player's roll is secret.
     */
    values: readonly number[] | null;
    sides: number;
    count: number;
    secret: boolean;
    /**
     * Counts this player's rolls.
     */
    number: number;
};
type DeckMove<P = Player<any, any, any>> = {
    action: "create" | "deal" | "reveal" | "clearTable" | "shuffle" | "draw" | "play" | "discard" | "leave" | "return";
    player: P | null;
    /**
     * Those that were turned face up.
     */
    cards: readonly any[];
};
/**
 * Each event's arguments.
 */
type Events<RoomState = any, PlayerState = any, Message = any, PrivateState = any, PlayerLive = any, RoomLive = any, P = Player<PlayerState, Message, PlayerLive>> = {
    /**
     * Anything about the players, the state, the cards, the host or the room. Draw here.
     */
    change: [];
    /**
     * Also for you, and for those who were already there.
     */
    join: [player: P];
    drop: [player: P];
    return: [player: P];
    leave: [player: P, reason: LeaveReason];
    message: [data: Message, sender: P, to: "all" | "host" | "me"];
    chat: [text: string, sender: P];
    /**
     * A deleted key is `null` in `changes`.
     */
    state: [changes: Readonly<Patch<RoomState>>];
    playerState: [player: P, changes: Readonly<Patch<PlayerState>>];
    privateState: [changes: Readonly<Patch<PrivateState>>];
    deck: [deck: Deck, move: DeckMove<P>];
    dice: [player: P, dice: Dice];
    /**
     * `player` is null for the room's.
     */
    live: [value: PlayerLive | RoomLive, player: P | null];
    finish: [scores: Scores];
    host: [host: P | null];
    status: [status: Status];
    /**
     * Messages may be missing. Players and state are up to date again.
     */
    gap: [reason: GapReason];
    /**
     * A message from a moderator.
     */
    notice: [message: string, kind: string];
    /**
     * Something that you sent was refused.
     */
    error: [error: GamesiteError];
    /**
     * Final. `error` is null after `leave()`.
     */
    close: [error: GamesiteError | null];
};

/**
 * The way into a game's rooms. Its type parameters are those of the rooms.
 * @template [State=any]
 * @template [PlayerState=any]
 * @template [Message=any]
 * @template [PrivateState=any]
 * @template [PlayerLive=any]
 * @template [RoomLive=any]
 */
declare class Gamesite<State = any, PlayerState = any, Message = any, PrivateState = any, PlayerLive = any, RoomLive = any> {
    /** @param {Api.GamesiteOptions} options */
    constructor({ game, version, name, url, WebSocket, storage }: GamesiteOptions);
    /** The name for the rooms that are entered from now on. */
    name: string;
    /** The room code in this page's address, if it was opened from an invite link. */
    get invitation(): string | null;
    /** @returns {Promise<Api.Listing[]>} Public rooms, the fullest first. */
    list(): Promise<Listing[]>;
    /**
     * @param {Api.CreateOptions<State>} options
     * @returns {Promise<Room<State, PlayerState, Message, PrivateState, PlayerLive, RoomLive>>}
     */
    create({ hostOnly, ...options }?: CreateOptions<State>): Promise<Room<State, PlayerState, Message, PrivateState, PlayerLive, RoomLive>>;
    /**
     * @param {string} room A code, an id or an invite link.
     * @param {Api.JoinOptions} options
     * @returns {Promise<Room<State, PlayerState, Message, PrivateState, PlayerLive, RoomLive>>}
     */
    join(room: string, { password, watch }?: JoinOptions): Promise<Room<State, PlayerState, Message, PrivateState, PlayerLive, RoomLive>>;
    /**
     * Follows the page's invitation, or else takes a seat in the fullest room that has one.
     * @param {Api.QuickJoinOptions<State>} options
     * @returns {Promise<Room<State, PlayerState, Message, PrivateState, PlayerLive, RoomLive>>}
     */
    quickJoin({ hostOnly, ...options }?: QuickJoinOptions<State>): Promise<Room<State, PlayerState, Message, PrivateState, PlayerLive, RoomLive>>;
    #private;
}

type Ticket = {
    id: string;
    token: string;
};

export { Deck, Gamesite, GamesiteError, Interpolator, Player, Room };
export type { CreateOptions, DeckMove, Dice, Events, GamesiteOptions, GapReason, JoinOptions, Json, LeaveReason, Listing, NumberKey, Patch, QuickJoinOptions, ReportReason, RequestOptions, RollOptions, Scores, State, StateOf, Status, Ticket, WriteOptions };
