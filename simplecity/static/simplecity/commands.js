// Sends the protocol's lines.

import { toast } from "../rooms/dom.js";
import { gettext } from "../rooms/text.js";

/** @param {(string | number)[]} words A page's replies name their method, so any uuid will do. */
const lineOf = (words) => ["00000000-0000-0000-0000-000000000000", ...words].join(" ");

export class Commands {
  /** @param {import("../rooms/room-page.js").RoomPage} room */
  constructor(room) {
    this.room = room;
  }

  /**
   * For a command that changes nothing. It is dropped while there is no connection.
   * @param {(string | number)[]} words
   */
  send(...words) {
    this.room.socket.send(lineOf(words));
  }

  /**
   * For a change. It waits for a connection, and resolves once the room has handled it.
   * @param {(string | number)[]} words
   */
  request(...words) {
    return this.room.request(lineOf(words)).catch((error) => toast(error.message));
  }
}

/** @param {string} reply One that starts with "ERR ". */
export function showError(reply) {
  if (reply.startsWith("ERR not enough money")) toast(gettext("Not built: that money has just been spent."));
  else if (reply === "ERR nothing to undo") toast(gettext("That edit can no longer be undone."));
  else toast(gettext("The city could not do that. Try again."));
}
