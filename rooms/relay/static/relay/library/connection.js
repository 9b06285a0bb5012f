// A room's socket: welcomes, gaps, the host's term and leaving. It joins the room's other parts.

import { GamesiteError } from "../../rooms/errors.js";
import { toJson } from "../../rooms/outbox.js";
import { readBinary } from "./binary.js";
import { Emitter } from "./emitter.js";
import { HostLease } from "./host-lease.js";
import { LiveValues } from "./live.js";
import { RoomModel } from "./model.js";
import { PRIVATE, Requests } from "./requests.js";
import { exactJson } from "./values.js";

/** @import { Player } from "./player.js" */
/** @import { Progress, RoomOptions } from "./room.js" */
/** @import * as Api from "./types.js" */

const LEAVE_MS = 3000;
const DEFAULT_WAIT_SECONDS = 30;

const isHidden = () => globalThis.document?.hidden ?? false;

export class RoomConnection {
  /** @type {Api.Status} */
  status = "connecting";
  events = new Emitter();
  /** @type {Requests} */
  requests = new Requests(this);
  /** @type {RoomModel} */
  model = new RoomModel(this);
  /** @type {LiveValues} */
  live = new LiveValues(this);
  /** @type {(error?: GamesiteError) => void} Called after the first welcome, or if none will come. */
  onOpen = () => {};

  #socket;
  #savedProgress;
  #lease = new HostLease(() => this.#checkHost());
  #position = { epoch: 0, seq: 0 };
  #joined = 0;
  #connectedAt = 0;
  /** @type {any[] | null} What comes before the welcome: a replay counts only if it is whole. */
  #missed = [];
  /** @type {{id: string | null, term: string, isYielded: boolean}} Not "", which is a watcher's id. */
  #election = { id: null, term: "", isYielded: false };
  /** @type {Player | null} */
  #lastHost = null;
  #isLeaving = false;
  #done = new AbortController();

  /** @param {RoomOptions} options */
  constructor({ connect, progress }) {
    this.#savedProgress = progress;
    this.#socket = connect({
      query: () => {
        [this.#connectedAt, this.#missed] = [Date.now(), []];
        return `?epoch=${this.#position.epoch}&seq=${this.#position.seq}&hidden=${isHidden()}&binary=true`;
      },
      ping: () => {
        const [seq, live] = this.#missed ? [0, 0] : [this.#position.seq, this.live.confirm()];
        return toJson({ t: "ping", at: Date.now(), seq, hidden: isHidden(), live });
      },
      pingMs: 1000,
      silentMs: 6000,
      onMessage: (parsed, raw) => this.#receive(readFrame(parsed, raw)),
      onError: (error) => this.#lost(error),
    });
  }

  get closed() {
    return this.#done.signal;
  }

  get isLeft() {
    return this.#isLeaving || this.status === "closed";
  }

  get term() {
    return this.#election.term;
  }

  /** The server last named us, though we may no longer be free to act as the host. */
  get isElected() {
    return this.#election.id === this.model.me.id;
  }

  get isHost() {
    return this.status === "connected" && this.isElected && !this.#election.isYielded && this.#lease.holds;
  }

  get host() {
    const host = this.model.players.get(this.#election.id ?? "") ?? null;
    return host === this.model.me && !this.isHost ? null : host;
  }

  get backlog() {
    return this.#socket.backlog;
  }

  now() {
    return this.#lease.serverTime();
  }

  /** @param {string | BufferSource} data */
  send(data) {
    this.#socket.send(data);
  }

  ping() {
    this.#socket.ping();
  }

  /** @returns {Progress} */
  progress() {
    const { outbox } = this.requests;
    return {
      epoch: this.#position.epoch,
      joined: this.#joined,
      outbox: outbox.save(),
      ...(this.status === "connecting" && this.#savedProgress),
      until: Date.now() + (outbox.limits.seat_wait_seconds ?? DEFAULT_WAIT_SECONDS) * 1000,
    };
  }

  async leave() {
    if (this.status === "closed") return;
    this.#isLeaving = true;
    const timer = setTimeout(() => this.#close(null), LEAVE_MS);
    this.#sayGoodbye();
    await new Promise((resolve) => this.closed.addEventListener("abort", resolve));
    clearTimeout(timer);
  }

  #sayGoodbye() {
    if (!this.#isLeaving || this.requests.outbox.requests.length || this.status !== "connected") return;
    this.#election.isYielded = true;
    this.send(toJson({ t: "leave" }));
  }

  /** @param {any} frame */
  #receive(frame) {
    if (frame.t === "nudge") return this.ping();
    if (frame.t !== "welcome" && this.#missed) return this.#missed.push(frame);
    this.#position.seq = frame.seq ?? this.#position.seq;
    if (frame.t === "welcome") this.#welcome(frame);
    else this.#apply(frame);
    this.#checkHost();
  }

  /** @param {any} frame */
  #apply(frame) {
    switch (frame.t) {
      case "live":
        return this.live.receive(frame);
      case "ack":
      case "result":
        return this.#answered(frame.n, undefined, frame.value);
      case "refused":
        return this.#answered(frame.n, new GamesiteError(frame.code, frame.message));
      case "host":
        return this.#setHost(frame.id, frame.term);
      case "yield":
        this.#election.isYielded = true;
        this.#checkHost();
        return this.send(toJson({ t: "yielded" }));
      case "pong":
        return this.#lease.renew(frame);
      case "notice":
        return this.events.emit("notice", frame.message, frame.kind);
      case "error":
        return this.events.emit("error", new GamesiteError(frame.code, frame.message));
      default:
        return this.model.apply(frame);
    }
  }

  /** @type {Requests["answer"]} */
  #answered(n, error, result) {
    this.requests.answer(n, error, result);
    this.#sayGoodbye();
  }

  /** @param {any} welcome */
  #welcome(welcome) {
    this.requests.outbox.limits = welcome.limits;
    [welcome.missed, this.#missed] = [this.#missed, null];
    // It answers the opening as a pong answers a ping.
    this.#lease.renew({ ...welcome, at: this.#connectedAt });
    if (this.status === "connecting") this.#begin(welcome);
    else if (welcome.snapshot) this.#recoverFromGap(welcome);
    else this.#catchUp(welcome);
    this.#position = { epoch: welcome.epoch, seq: welcome.seq };
    this.#joined = welcome.joined;
    this.ping();
    this.#sayGoodbye();
  }

  /** @param {any} welcome */
  #begin(welcome) {
    const { requests } = this;
    const progress = this.#savedProgress;
    this.model.begin(welcome.you ?? "");
    if (progress) {
      for (const answer of requests.outbox.restore(progress.outbox)) answer.catch(requests.refused);
      requests.failUnconfirmed(welcome, progress);
    }
    this.#load(welcome.snapshot);
    this.#resume(welcome);
    if (progress) this.events.emit("gap", "reload");
    this.onOpen();
    // Two tasks later, since a second caller for this room is answered in the first.
    setTimeout(() => setTimeout(() => this.events.release()));
  }

  /** @param {any} welcome */
  #catchUp(welcome) {
    /** @type {{missed: any[]}} */
    const { missed } = welcome;
    // A host who still is one must be so again for the messages that waited.
    if (!missed.some((frame) => frame.t === "host")) this.#setStatus("connected");
    for (const frame of missed) this.#apply(frame);
    this.#answered(welcome.n);
    this.#resume(welcome);
  }

  /** @param {any} welcome */
  #recoverFromGap(welcome) {
    const { me } = this.model;
    const [ownState, privateState] = [me.state, this.model.stateOf(PRIVATE).view];
    // Listeners run only once the state is complete.
    this.events.hold();
    const gap = this.requests.failUnconfirmed(welcome, { epoch: this.#position.epoch, joined: this.#joined });
    this.#load(welcome.snapshot);
    this.#resume(welcome);
    if (gap === "seat_expired" && Object.keys(ownState).length) me.setState(ownState);
    if (gap === "seat_expired" && Object.keys(privateState).length) this.requests.set({ private: true }, privateState);
    this.events.emit("gap", gap);
    this.events.release();
  }

  /** @param {any} welcome */
  #resume({ n, live }) {
    this.requests.outbox.resume(n);
    this.#setStatus("connected");
    this.live.resume(live);
  }

  /** @param {any} snapshot */
  #load(snapshot) {
    this.model.load(snapshot);
    this.#setHost(snapshot.host, snapshot.term);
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
    this.live.sendOwed();
    this.events.emit("host", host);
    this.events.changed();
  }

  /** @param {GamesiteError} error */
  #lost(error) {
    this.requests.outbox.pause();
    if (this.#socket.state === "closed") this.#close(error.code === "goodbye" ? null : error);
    else if (this.status !== "connecting") this.#setStatus("reconnecting");
  }

  /** @param {GamesiteError | null} error */
  #close(error) {
    if (this.status === "closed") return;
    this.#socket.close(3000);
    this.requests.outbox.pause();
    this.#lease.stop();
    this.live.stop();
    this.#setStatus("closed");
    const reason = error ?? new GamesiteError("closed", "You have left this room.");
    this.requests.outbox.fail(() => true, reason);
    this.onOpen(reason);
    this.events.emit("close", error);
    this.#done.abort();
  }

  /** @param {Api.Status} status */
  #setStatus(status) {
    if (status === this.status) return;
    this.status = status;
    this.events.emit("status", status);
    this.#checkHost();
    this.events.changed();
  }
}

/**
 * @param {any} parsed
 * @param {string | ArrayBuffer} raw
 */
function readFrame(parsed, raw) {
  if (typeof raw !== "string") return readBinary(raw);
  return raw.includes("\ufffd") ? exactJson.parse(raw) : parsed;
}
