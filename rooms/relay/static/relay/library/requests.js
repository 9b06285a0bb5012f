// What a game asks of its room: checked, queued, and settled once.

import { GamesiteError } from "../../rooms/errors.js";
import { Outbox } from "../../rooms/outbox.js";
import { asBinary, writeBinary } from "./binary.js";
import { withNulls } from "./shared-state.js";
import { checkJson, checkString, exactJson } from "./values.js";

/** @import { RoomConnection } from "./connection.js" */
/** @import * as Api from "./types.js" */
/** @typedef {string | null | typeof PRIVATE} StateId A player's id, or null for the room's state. */

export const PRIVATE = Symbol("private state");
// The room stores the number of any other request together with its effect.
const UNSTORED_REQUESTS = ["send", "say", "lock"];

export class Requests {
  outbox;
  #connection;
  /** @type {Promise<void> | undefined} */
  #lastAnswer;

  /** @param {RoomConnection} connection */
  constructor(connection) {
    this.#connection = connection;
    this.outbox = new Outbox((text, payload) => connection.send(payload ? writeBinary(text, payload) : text), exactJson);
  }

  /**
   * @param {string | undefined} to
   * @param {unknown} data
   * @param {Api.RequestOptions} [options]
   */
  send(to, data, options) {
    const binary = asBinary(data);
    if (binary) return this.ask({ t: "send", to, kind: binary.kind }, options, binary.payload);
    return this.ask({ t: "send", to, data: checkJson(data ?? null) }, options);
  }

  /**
   * @param {{player?: string, private?: boolean}} target
   * @param {Api.Patch} patch
   * @param {Api.WriteOptions} [options]
   */
  set(target, patch, options) {
    const expected = options?.if === undefined ? undefined : withNulls(checkJson(options.if));
    return this.ask({ t: "set", ...target, patch: withNulls(checkJson(patch)), if: expected }, options);
  }

  /**
   * @param {{player?: string}} target
   * @param {string} key
   * @param {number} amount
   * @param {Api.RequestOptions} [options]
   */
  add(target, key, amount, options) {
    if (!Number.isFinite(amount)) throw new TypeError(`${String(amount)} cannot be added. Pass a finite number.`);
    return this.ask({ t: "add", ...target, key: checkJson(checkString(key, "A key")), amount }, options);
  }

  /**
   * @param {Record<string, any>} frame Its values have been checked.
   * @param {Api.RequestOptions} [options]
   * @param {Uint8Array} [payload]
   * @returns {Promise<any>}
   */
  ask(frame, { asHost = false } = {}, payload = undefined) {
    const { model, term } = this.#connection;
    const needsHost = asHost || (frame.player ?? model.me.id) !== model.me.id;
    let answer;
    try {
      this.checkAllowed(needsHost);
      answer = this.outbox.add(needsHost ? { ...frame, term } : frame, supersedes, payload);
      if (isOptimistic(frame)) model.refresh(stateIdOf(frame));
    } catch (error) {
      if (!(error instanceof GamesiteError)) throw error;
      answer = Promise.reject(error);
    }
    // Handled here, so that nobody has to wait for it. A superseded patch shares its answer.
    if (answer !== this.#lastAnswer) (this.#lastAnswer = answer).catch(this.refused);
    return answer;
  }

  /** @param {boolean} needsHost */
  checkAllowed(needsHost) {
    const { isLeft, isHost, model } = this.#connection;
    if (isLeft) throw new GamesiteError("closed", "You are no longer in this room.");
    if (!model.me.id) throw new GamesiteError("watching", "You are only watching.");
    if (needsHost && !isHost) throw new GamesiteError("not_host", "Only the host can do that.");
  }

  /** @param {GamesiteError} error */
  refused = (error) => {
    if (this.#connection.status !== "closed") this.#connection.events.emit("error", error);
  };

  /**
   * The patches that a state shows before the room has accepted them.
   * @param {StateId} id
   * @returns {Api.Patch[]}
   */
  unconfirmed(id) {
    const frames = this.outbox.requests.map((request) => request.frame);
    return frames.filter((frame) => isOptimistic(frame) && stateIdOf(frame) === id).map((frame) => frame.patch);
  }

  /**
   * @param {number} n
   * @param {GamesiteError} [error]
   * @param {unknown} [result]
   */
  answer(n, error, result) {
    const answered = this.outbox.requests.filter((each) => each.n && each.n <= n);
    this.outbox.answer(n, error, result);
    for (const { frame } of answered) if (isOptimistic(frame)) this.#connection.model.refresh(stateIdOf(frame));
  }

  /**
   * What may have been done already is never sent again. A restart forgets only what was not stored.
   * @param {{epoch: number, joined: number, n: number}} welcome
   * @param {{epoch: number, joined: number}} before
   */
  failUnconfirmed({ epoch, joined, n }, before) {
    /** @type {Api.GapReason} */
    let gap = epoch === before.epoch ? "overflow" : "restart";
    if (joined !== before.joined) gap = "seat_expired";
    const isUnsure = (/** @type {{n: number, frame: any}} */ request) =>
      request.n <= n || gap === "seat_expired" || (gap === "restart" && UNSTORED_REQUESTS.includes(request.frame.t));
    const error = new GamesiteError("unconfirmed", "The connection broke before the room could confirm this.");
    this.outbox.fail((request) => request.n > 0 && isUnsure(request), error);
    return gap;
  }
}

/** @param {any} frame */
const isOptimistic = (frame) => frame.t === "set" && !frame.if;

/**
 * @param {any} frame
 * @returns {StateId}
 */
const stateIdOf = (frame) => (frame.private ? PRIVATE : (frame.player ?? null));

/**
 * @param {any} frame
 * @param {any} earlier
 */
function supersedes(frame, earlier) {
  if (!isOptimistic(frame) || !isOptimistic(earlier)) return false;
  const isAlike = stateIdOf(frame) === stateIdOf(earlier) && frame.term === earlier.term;
  return isAlike && Object.keys(earlier.patch).every((key) => Object.hasOwn(frame.patch, key));
}
