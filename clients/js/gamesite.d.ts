// Generated from rooms/relay/static/relay/ by `make clients`. Do not edit.
// Types for gamesite.js, the client library of a Gamesite's relay.

/** Plain objects, arrays, strings, finite numbers, booleans and null. Anything else is a `TypeError`. */
export type Json = any;
/** Never changed in place: each change makes a new object. */
export type State = Readonly<Record<string, Json>>;
/** Replaces the keys that it has. `null` or `undefined` deletes one. */
export type Patch = Record<string, Json>;

export type Status = "connecting" | "connected" | "reconnecting" | "closed";
/** `dropped`: they did not reconnect in time. `unknown`: they left during a gap. */
export type LeaveReason = "left" | "dropped" | "removed" | "unknown";
export type GapReason = "restart" | "overflow" | "seat_expired" | "reload";
export type ReportReason = "abuse" | "name" | "spam" | "cheating" | "other";

/** Every refusal. `code` is for your program, and `message` for your player. */
export class GamesiteError extends Error {
  constructor(code: string, message: string);
  readonly code: string;
}

export interface GamesiteOptions {
  /** Only clients with the same game and version meet. */
  game: string;
  version?: string;
  /** The player's name. Without one, they keep their last or get a generated one. */
  name?: string;
  /** The site's address. The default is where this module came from. */
  url?: string;
  /** For a runtime that has none of its own. */
  WebSocket?: new (url: string, protocols: string[]) => any;
  /** Keeps the player's identity. The default is `localStorage`, or else memory. */
  storage?: { getItem(key: string): string | null; setItem(key: string, value: string): void };
}

export interface QuickJoinOptions {
  /** Seats in the room, from 1 to 1,000. The default is 8. */
  limit?: number;
  /** A new room's initial state. */
  state?: Patch;
  /** Only the host may change the room's state. */
  hostOnly?: boolean;
}

export interface CreateOptions extends QuickJoinOptions {
  name?: string;
  /** Not listed, so it can be joined only by its code or link. */
  private?: boolean;
  password?: string;
}

export interface JoinOptions {
  password?: string;
  /** Take no seat, and receive only what is sent to everybody. */
  watch?: boolean;
}

export interface RequestOptions {
  /** Refuse this if the host has changed by the time it arrives. */
  asHost?: boolean;
}

export interface Listing {
  id: string;
  name: string;
  players: number;
  limit: number;
  open: boolean;
}

export class Gamesite {
  constructor(options: GamesiteOptions);
  /** The name for the rooms that are entered from now on. */
  name: string;
  /** The room code in this page's address, if it was opened from an invite link. */
  readonly invitation: string | null;
  /** Public rooms, the fullest first. */
  list(): Promise<Listing[]>;
  create(options?: CreateOptions): Promise<Room>;
  /** By code, id or invite link. */
  join(room: string, options?: JoinOptions): Promise<Room>;
  /** Follows the page's invitation, or else takes a seat in the fullest room that has one. */
  quickJoin(options?: QuickJoinOptions): Promise<Room>;
}

export interface Player {
  readonly id: string;
  readonly name: string;
  /** The lowest number from 1 that was free when they joined. */
  readonly colour: number;
  /** False while they are disconnected and their seat is held. */
  readonly connected: boolean;
  /** They created the room. */
  readonly owner: boolean;
  /** A plain relay client, which has no state and is never the host. */
  readonly plain: boolean;
  readonly state: State;
  /** Your own, or anybody's if you are the host. */
  setState(patch: Patch, options?: RequestOptions): Promise<void>;
  /** To this player alone. */
  send(data: Json, options?: RequestOptions): Promise<void>;
}

export interface Events {
  /** Anything about the players, the state, the host or the room. Draw here. */
  change: [];
  /** Also for you, and for those who were already there. */
  join: [player: Player];
  drop: [player: Player];
  return: [player: Player];
  leave: [player: Player, reason: LeaveReason];
  message: [data: Json, sender: Player, to: "all" | "host" | "me"];
  chat: [text: string, sender: Player];
  /** A deleted key is `null` in `changes`. */
  state: [changes: State];
  playerState: [player: Player, changes: State];
  host: [host: Player | null];
  status: [status: Status];
  /** Messages may be missing. Players and state are up to date again. */
  gap: [reason: GapReason];
  /** A message from a moderator. */
  notice: [message: string, kind: string];
  /** Something that you sent was refused. */
  error: [error: GamesiteError];
  /** Final. `error` is null after `leave()`. */
  close: [error: GamesiteError | null];
}

/** Each call resolves when the room has accepted it. You do not have to await it. */
export interface Room {
  readonly id: string;
  readonly code: string;
  readonly name: string;
  readonly game: string;
  readonly version: string;
  readonly limit: number;
  readonly locked: boolean;
  readonly watchers: number;
  /** This page's address, with the code in its fragment. */
  readonly inviteLink: string;
  readonly status: Status;
  /** While you only watch, this player is not among `players`. */
  readonly me: Player;
  /** In the order in which they joined. */
  readonly players: Player[];
  readonly host: Player | null;
  readonly isHost: boolean;
  readonly state: State;
  player(id: string): Player | undefined;
  /** The server's clock, in milliseconds since 1970. */
  now(): number;
  /** Returns a function that removes the listener. */
  on<Name extends keyof Events>(name: Name, listener: (...args: Events[Name]) => void): () => void;
  /** To everybody else. */
  send(data: Json, options?: RequestOptions): Promise<void>;
  /** To whoever is the host when it arrives, which may be you. */
  sendToHost(data: Json): Promise<void>;
  /** To everybody, you included, if the site's moderators allow it. */
  chat(text: string): Promise<void>;
  setState(patch: Patch, options?: RequestOptions): Promise<void>;
  /** For the host: stops new players from joining. */
  lock(locked?: boolean): Promise<void>;
  /** For the room's creator. */
  remove(player: Player): Promise<void>;
  /** For the room's creator. */
  end(): Promise<void>;
  /** Reports a player, or the room, to the site's moderators. */
  report(report: { reason: ReportReason; player?: Player; note?: string }): Promise<void>;
  /** Sends what is queued, and gives up the seat. */
  leave(): Promise<void>;
}
