// Sends the protocol's lines, and pairs each reply with its request.

import { toast } from "../rooms/dom.js";
import { gettext } from "../rooms/text.js";

export class Commands {
  #count = 0;
  /** @type {Map<string, (text: string | null) => void>} */
  #waiting = new Map();

  /** @param {(line: string) => boolean} send */
  constructor(send) {
    this.send = send;
  }

  /**
   * For a command that has no reply.
   * @param {(string | number)[]} words
   */
  tell(...words) {
    const uuid = `00000000-0000-4000-8000-${String(++this.#count).padStart(12, "0")}`;
    return this.send([uuid, ...words].join(" ")) ? uuid : null;
  }

  /**
   * @param {(string | number)[]} words
   * @returns {Promise<string | null>} Null if the connection was lost.
   */
  ask(...words) {
    const uuid = this.tell(...words);
    return new Promise((resolve) => (uuid ? this.#waiting.set(uuid, resolve) : resolve(null)));
  }

  /**
   * Says whether it worked, and tells the player if not.
   * @param {(string | number)[]} words
   */
  async order(...words) {
    const reply = await this.ask(...words);
    if (reply === null) toast(gettext("The connection was lost. Check whether that was done."));
    else if (reply.startsWith("ERR not enough money")) toast(gettext("Somebody else has just spent that money."));
    else if (reply.startsWith("ERR ")) toast(gettext("Not done: %(reason)s", { reason: reply.slice(4) }));
    return reply !== null && !reply.startsWith("ERR ");
  }

  /** @param {{uuid: string, text: string}} reply */
  hear({ uuid, text }) {
    this.#waiting.get(uuid)?.(text);
    this.#waiting.delete(uuid);
  }

  /** No reply will come to what was sent on an earlier socket. */
  reconnected() {
    for (const resolve of this.#waiting.values()) resolve(null);
    this.#waiting.clear();
  }
}
