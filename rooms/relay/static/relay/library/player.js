/** @import * as Api from "../gamesite.js" */
/** @import { SharedState } from "./shared-state.js" */
/** @typedef {(frame: object, options?: Api.RequestOptions) => Promise<void>} Request */

/** @implements {Api.Player} */
export class Player {
  name = "";
  colour = 0;
  connected = false;
  owner = false;
  plain = false;
  #shared;
  #request;

  /**
   * @param {string} id
   * @param {SharedState} shared
   * @param {Request} request
   */
  constructor(id, shared, request) {
    this.id = id;
    this.#shared = shared;
    this.#request = request;
  }

  get state() {
    return this.#shared.view;
  }

  /** @type {Api.Player["setState"]} */
  setState(patch, options) {
    return this.#request({ t: "set", player: this.id, patch }, options);
  }

  /** @type {Api.Player["send"]} */
  send(data, options) {
    return this.#request({ t: "send", to: this.id, data: data ?? null }, options);
  }
}
