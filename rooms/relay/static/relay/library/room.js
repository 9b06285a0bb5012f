// A room as a game sees it, kept up to date from the frames of its socket.

import { GamesiteError } from "../../rooms/errors.js";
import { Outbox, toJson } from "../../rooms/outbox.js";
import { Emitter } from "./emitter.js";
import { call } from "./http.js";
import { HostLease } from "./host-lease.js";
import { Player } from "./player.js";
import { SharedState, supersedes, withNulls } from "./shared-state.js";
import { checkJson, checkText } from "./values.js";

/** @import * as Api from "../gamesite.js" */
/** @import { ReconnectingSocket, SocketOptions } from "../../rooms/reconnecting-socket.js" */
/**
 * @typedef {Pick<SocketOptions, "ping" | "pingMs" | "silentMs" | "onMessage" | "onError"> & {query: () => string}} Protocol
 * @typedef {{epoch: number, joined: number, until: number, outbox: ReturnType<Outbox["save"]>}} Progress What a reload keeps.
 *
 * @typedef {object} RoomOptions
 * @property {string} url The site's.
 * @property {() => string} token
 * @property {(protocol: Protocol) => ReconnectingSocket} connect Opens the socket.
 * @property {Progress} [progress]
 */

const LEAVE_MS = 3000;
const DEFAULT_WAIT_SECONDS = 30;

const isHidden = () => globalThis.document?.hidden ?? false;

/** @implements {Api.Room} */
export class Room {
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

  #options;
  #socket;
  #outbox = new Outbox((text) => this.#socket.send(text));
  #events = new Emitter();
  #lease = new HostLease(() => this.#checkHost());
  /** @type {Map<string, Player>} */
  #players = new Map();
  /** @type {Map<string | null, SharedState>} By player. The room's own is under null. */
  #states = new Map([[null, new SharedState()]]);
  #position = { epoch: 0, seq: 0 };
  #joined = 0;
  #connectedAt = 0;
  /** @type {any[] | null} What comes before the welcome: a replay counts only if it is whole. */
  #missed = [];
  #isHostOnly = false;
  /** @type {{id: string | null, term: string, isYielded: boolean}} Not "", which is a watcher's id. */
  #election = { id: null, term: "", isYielded: false };
  /** @type {Player | null} */
  #lastHost = null;
  /** @type {Promise<void> | undefined} */
  #lastAnswer;
  #isLeaving = false;
  #done = new AbortController();
  /** @type {(error?: GamesiteError) => void} */
  #opened = () => {};

  /**
   * @param {RoomOptions} options
   * @param {(progress: () => Progress, closed: AbortSignal, room: Room) => void} [onCreate]
   * @returns {Promise<Room>}
   */
  static open(options, onCreate) {
    const room = new Room(options);
    const progress = () => ({
      epoch: room.#position.epoch,
      joined: room.#joined,
      outbox: room.#outbox.save(),
      ...(room.status === "connecting" && options.progress),
      until: Date.now() + (room.#outbox.limits.seat_wait_seconds ?? DEFAULT_WAIT_SECONDS) * 1000,
    });
    onCreate?.(progress, room.#done.signal, room);
    return new Promise((resolve, reject) => {
      room.#opened = (error) => (error ? reject(error) : resolve(room));
    });
  }

  /** @param {Api.Room} room */
  static isLeft(room) {
    return room.status === "closed" || /** @type {Room} */ (room).#isLeaving;
  }

  /** @param {RoomOptions} options */
  constructor(options) {
    this.#options = options;
    this.me = this.#newPlayer("");
    this.#socket = options.connect({
      query: () => {
        [this.#connectedAt, this.#missed] = [Date.now(), []];
        return `?epoch=${this.#position.epoch}&seq=${this.#position.seq}&hidden=${isHidden()}`;
      },
      ping: () => toJson({ t: "ping", at: Date.now(), seq: this.#missed ? 0 : this.#position.seq, hidden: isHidden() }),
      pingMs: 1000,
      silentMs: 6000,
      onMessage: (frame) => this.#receive(frame),
      onError: (error) => this.#lost(error),
    });
  }

  get players() {
    return [...this.#players.values()];
  }

  get state() {
    return this.#stateOf(null).view;
  }

  get isHost() {
    const { id, isYielded } = this.#election;
    return this.status === "connected" && id === this.me.id && !isYielded && this.#lease.holds;
  }

  get host() {
    const host = this.player(this.#election.id ?? "") ?? null;
    return host === this.me && !this.isHost ? null : host;
  }

  get inviteLink() {
    const page = globalThis.location?.href.split("#")[0] ?? `${this.#options.url}/developers`;
    return `${page}#room=${this.code}`;
  }

  /** @param {string} id */
  player(id) {
    return this.#players.get(id);
  }

  now() {
    return this.#lease.serverTime();
  }

  /** @type {Api.Room["on"]} */
  on(name, listener) {
    return this.#events.on(name, listener);
  }

  /** @type {Api.Room["send"]} */
  send(data, options) {
    return this.#request({ t: "send", data: data ?? null }, options);
  }

  /** @type {Api.Room["sendToHost"]} */
  sendToHost(data) {
    return this.#request({ t: "send", to: "host", data: data ?? null });
  }

  /** @type {Api.Room["chat"]} */
  chat(text) {
    return this.#request({ t: "say", text: checkText(text) });
  }

  /** @type {Api.Room["setState"]} */
  setState(patch, options) {
    return this.#request({ t: "set", patch }, this.#isHostOnly ? { asHost: true } : options);
  }

  lock(locked = true) {
    return this.#request({ t: "lock", locked: Boolean(locked) }, { asHost: true });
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
    this.#election.isYielded = true;
    this.#socket.send(toJson({ t: "leave" }));
  }

  /**
   * @param {string} action
   * @param {object} fields
   */
  async #post(action, fields) {
    const url = `${this.#options.url}/relay/api/v1/rooms/${this.id}/${action}`;
    await call(url, { ...fields, token: this.#options.token() });
  }

  /** @type {import("./player.js").Request} */
  #request = (/** @type {any} */ frame, { asHost = false } = {}) => {
    if (frame.t === "set") frame.patch = withNulls(checkJson(frame.patch));
    else checkJson(frame.data);
    if (asHost || (frame.player ?? this.me.id) !== this.me.id) frame.term = this.#election.term;
    let answer;
    try {
      this.#check(frame);
      answer = this.#outbox.add(frame, supersedes);
      if (frame.t === "set") this.#refresh(frame.player ?? null);
    } catch (error) {
      if (!(error instanceof GamesiteError)) throw error;
      answer = Promise.reject(error);
    }
    // Handled here, so that nobody has to wait for it. A superseded patch shares its answer.
    if (answer !== this.#lastAnswer) (this.#lastAnswer = answer).catch(this.#refused);
    return answer;
  };

  /** @param {GamesiteError} error */
  #refused = (error) => {
    if (this.status !== "closed") this.#events.emit("error", error);
  };

  /** @param {{term?: string}} frame */
  #check({ term }) {
    if (this.#isLeaving || this.status === "closed") {
      throw new GamesiteError("closed", "You are no longer in this room.");
    }
    if (!this.me.id) throw new GamesiteError("watching", "You are only watching.");
    if (term !== undefined && !this.isHost) {
      throw new GamesiteError("not_host", "Only the host can do that.");
    }
  }

  /** @param {any} frame */
  #receive(frame) {
    if (frame.t === "nudge") return this.#socket.ping();
    if (frame.t !== "welcome" && this.#missed) return this.#missed.push(frame);
    this.#position.seq = frame.seq ?? this.#position.seq;
    if (frame.t === "welcome") this.#welcome(frame);
    else this.#apply(frame);
    this.#checkHost();
  }

  /** @param {any} frame */
  #apply(frame) {
    const sender = /** @type {Player} */ (this.player(frame.sender));
    switch (frame.t) {
      case "message":
        return this.#events.emit("message", frame.data, sender, audienceOf(frame.to));
      case "chat":
        return this.#events.emit("chat", frame.text, sender);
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
        this.#election.isYielded = true;
        this.#checkHost();
        return this.#socket.send(toJson({ t: "yielded" }));
      case "pong":
        return this.#lease.renew(frame);
      case "notice":
        return this.#events.emit("notice", frame.message, frame.kind);
      case "error":
        return this.#events.emit("error", new GamesiteError(frame.code, frame.message));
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
    [welcome.missed, this.#missed] = [this.#missed, null];
    // It answers the opening as a pong answers a ping.
    this.#lease.renew({ ...welcome, at: this.#connectedAt });
    if (this.status === "connecting") this.#begin(welcome);
    else if (welcome.snapshot) this.#recoverFromGap(welcome);
    else this.#catchUp(welcome);
    this.#position = { epoch: welcome.epoch, seq: welcome.seq };
    this.#joined = welcome.joined;
    this.#socket.ping();
    this.#sayGoodbye();
  }

  /** @param {any} welcome */
  #begin(welcome) {
    const { progress } = this.#options;
    this.me = this.#newPlayer(welcome.you ?? "");
    if (progress) {
      for (const answer of this.#outbox.restore(progress.outbox)) answer.catch(this.#refused);
      this.#failUnconfirmed(welcome, progress);
    }
    this.#load(welcome.snapshot);
    this.#goLive(welcome.n);
    if (progress) this.#events.emit("gap", "reload");
    this.#opened();
    // Two tasks later, since a second caller for this room is answered in the first.
    setTimeout(() => setTimeout(() => this.#events.release()));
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
  #recoverFromGap(welcome) {
    const ownState = this.me.state;
    // Listeners run only once the state is complete.
    this.#events.hold();
    const gap = this.#failUnconfirmed(welcome, { epoch: this.#position.epoch, joined: this.#joined });
    this.#load(welcome.snapshot);
    this.#goLive(welcome.n);
    if (gap === "seat_expired" && Object.keys(ownState).length) this.me.setState(ownState);
    this.#events.emit("gap", gap);
    this.#events.release();
  }

  /**
   * What may have been done already is never sent again. A restart forgets only messages.
   * @param {{epoch: number, joined: number, n: number}} welcome
   * @param {{epoch: number, joined: number}} before
   */
  #failUnconfirmed({ epoch, joined, n }, before) {
    /** @type {Api.GapReason} */
    let gap = epoch === before.epoch ? "overflow" : "restart";
    if (joined !== before.joined) gap = "seat_expired";
    const isUnsure = (/** @type {{n: number, frame: any}} */ request) =>
      request.n <= n || gap === "seat_expired" || (gap === "restart" && request.frame.t !== "set");
    const error = new GamesiteError("unconfirmed", "The connection broke before the room could confirm this.");
    this.#outbox.fail((request) => request.n > 0 && isUnsure(request), error);
    return gap;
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
    this.#events.changed();
  }

  /** @param {string} id */
  #newPlayer(id) {
    const shared = new SharedState();
    this.#states.set(id, shared);
    return new Player(id, shared, this.#request);
  }

  /** @param {any} view */
  #showPlayer({ id, name, colour, connected, owner, plain }) {
    const known = this.player(id);
    const player = known ?? (id === this.me.id ? this.me : this.#newPlayer(id));
    const wasConnected = player.connected;
    this.#players.set(id, Object.assign(player, { name, colour, connected, owner, plain }));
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
    const player = /** @type {Player} */ (this.player(id));
    this.#players.delete(id);
    this.#states.delete(id);
    player.connected = false;
    this.#events.emit("leave", player, reason);
    this.#events.changed();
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
    if (player) this.#events.emit("playerState", player, changes);
    else this.#events.emit("state", changes);
    this.#events.changed();
  }

  /**
   * @param {string | null} id
   * @param {string} term
   */
  #setHost(id, term) {
    this.#election = { id, term, isYielded: false };
  }

  #checkHost() {
    const { host } = this;
    if (host === this.#lastHost) return;
    this.#lastHost = host;
    this.#events.emit("host", host);
    this.#events.changed();
  }

  /** @param {GamesiteError} error */
  #lost(error) {
    this.#outbox.pause();
    if (this.#socket.state === "closed") this.#close(error.code === "goodbye" ? null : error);
    else if (this.status !== "connecting") this.#setStatus("reconnecting");
  }

  /** @param {GamesiteError | null} error */
  #close(error) {
    if (this.status === "closed") return;
    this.#socket.close(3000);
    this.#outbox.pause();
    this.#lease.stop();
    this.#setStatus("closed");
    const reason = error ?? new GamesiteError("closed", "You have left this room.");
    this.#outbox.fail(() => true, reason);
    this.#opened(reason);
    this.#events.emit("close", error);
    this.#done.abort();
  }

  /** @param {Api.Status} status */
  #setStatus(status) {
    if (status === this.status) return;
    this.status = status;
    this.#events.emit("status", status);
    this.#checkHost();
    this.#events.changed();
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
