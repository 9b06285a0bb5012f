// Values of which only the latest matters: one for each player, and one for the room.

import { GamesiteError } from "../../rooms/errors.js";
import { sizeOf } from "../../rooms/outbox.js";
import { Interpolator } from "./interpolator.js";
import { checkJson, exactJson, frozen } from "./values.js";

/** @import { RoomConnection } from "./connection.js" */

const LIVE_INTERVAL_MS = 1000 / 30;
const MAX_LIVE_BYTES = 16 * 1024;
// With this much unsent, another value would only be stale when it arrives.
const MAX_BACKLOG_BYTES = 16 * 1024;
// Half of what the server sends before it waits for a ping.
const CONFIRM_EVERY = 256 * 1024;
const DEFAULT_DELAY_MS = 100;

/** @typedef {{value: any, at: number, isOwn: boolean, history: Interpolator}} LiveValue */

export class LiveValues {
  #connection;
  /** @type {Map<string | null, LiveValue>} By player. The room's is under null. */
  #values = new Map();
  /** @type {Map<string | null, string>} */
  #unsent = new Map();
  /** @type {Set<string | null>} Those that we have and the server lacks, as after its restart. */
  #owed = new Set();
  #sentAt = -Infinity;
  #timer = 0;
  #mark = 0;
  #confirmedMark = 0;

  /** @param {RoomConnection} connection */
  constructor(connection) {
    this.#connection = connection;
  }

  /** @param {string | null} id */
  latest(id) {
    return this.#values.get(id)?.value;
  }

  /** @param {string | null} id */
  smooth(id, delay = DEFAULT_DELAY_MS) {
    const live = this.#values.get(id);
    return live?.isOwn ? live.value : live?.history.at(this.#connection.now() - delay);
  }

  /**
   * @param {string | null} id
   * @param {unknown} value
   */
  set(id, value) {
    const { requests, model } = this.#connection;
    const [data, at] = [exactJson.stringify(checkJson(value ?? null)), this.#connection.now()];
    const json = `{"t":"live","at":${at},${id === null ? '"room":true,' : ""}"data":${data}}`;
    try {
      requests.checkAllowed(id === null);
      if (id !== null && id !== model.me.id) throw new GamesiteError("forbidden", "You can set only your own live value.");
      if (sizeOf(data) > MAX_LIVE_BYTES) throw new GamesiteError("too_big", `That is over ${MAX_LIVE_BYTES} bytes.`);
      requests.outbox.measure(json);
    } catch (error) {
      if (!(error instanceof GamesiteError)) throw error;
      return requests.refused(error);
    }
    this.#keep(id, at, exactJson.parse(data), true);
    this.#unsent.set(id, json);
    if (!this.#timer) this.#send();
  }

  #send() {
    const isBusy = this.#connection.backlog > MAX_BACKLOG_BYTES;
    const wait = isBusy ? LIVE_INTERVAL_MS : this.#sentAt + LIVE_INTERVAL_MS - performance.now();
    this.#timer = wait >= 1 ? setTimeout(() => this.#send(), wait) : 0;
    if (this.#timer) return;
    this.#sentAt = performance.now();
    for (const [id, json] of this.#unsent) this.#connection.requests.outbox.sendLatest(id, json);
    this.#unsent.clear();
  }

  /** @param {{mark: number, values: [string | null, number, unknown][]}} frame */
  receive({ mark, values }) {
    this.#mark = mark;
    for (const [id, at, value] of values) {
      // Our own come back too, and are older than what we have.
      const isEcho = this.#values.get(id)?.isOwn && (id !== null || this.#connection.isElected);
      if (!isEcho) this.#show(id, at, value);
    }
    if (mark - this.#confirmedMark >= CONFIRM_EVERY) this.#connection.ping();
  }

  /**
   * Takes a welcome's values, and sends those that the server has missed or lost.
   * @param {{mark: number, values: [string | null, number, unknown][]}} frame
   */
  resume({ mark, values }) {
    const { model, isElected } = this.#connection;
    this.#mark = this.#confirmedMark = mark;
    this.#owed = new Set([model.me.id, null].filter((id) => this.#values.has(id)));
    for (const [id, at, value] of values) {
      const known = this.#values.get(id);
      // Another host may have set the room's meanwhile.
      if (known?.isOwn && (id !== null || (isElected && known.at >= at))) continue;
      this.#owed.delete(id);
      if (known?.at !== at || known.isOwn) this.#show(id, at, value);
    }
    this.sendOwed();
  }

  /** The room's value has to wait until we are the host. */
  sendOwed() {
    for (const id of this.#owed) if (id !== null || this.#connection.isHost) this.set(id, this.latest(id));
  }

  /** For a ping: how far we have read. */
  confirm() {
    return (this.#confirmedMark = this.#mark);
  }

  /** @param {string} id */
  forget(id) {
    this.#values.delete(id);
  }

  stop() {
    clearTimeout(this.#timer);
  }

  /**
   * @param {string | null} id
   * @param {number} at
   * @param {unknown} value
   */
  #show(id, at, value) {
    const player = id === null ? null : this.#connection.model.players.get(id);
    if (player === undefined) return;
    this.#keep(id, at, value, false);
    this.#connection.events.emit("live", value, player);
  }

  /**
   * @param {string | null} id
   * @param {number} at
   * @param {unknown} value
   * @param {boolean} isOwn
   */
  #keep(id, at, value, isOwn) {
    const history = this.#values.get(id)?.history ?? new Interpolator();
    history.add(at, frozen(value));
    this.#owed.delete(id);
    this.#values.set(id, { value, at, isOwn, history });
  }
}
