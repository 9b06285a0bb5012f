// For a game on one of the site's own room pages: the library, over that page's socket.

import { toast } from "../../rooms/dom.js";
import { RoomPage } from "../../rooms/room-page.js";
import { keepOverReload, readSaved } from "../../rooms/storage.js";
import { Room } from "./room.js";

// The next host repeats what the last one could not finish, and the chat's field has its own message.
const QUIET_REFUSALS = ["not_host", "unconfirmed", "chat_too_fast", "invalid_chat", "blocked_word"];

/** @returns {Promise<{room: Room, page: RoomPage}>} Never, if the room refuses: the page then says why. */
export function joinFromPage() {
  /** @type {RoomPage} */
  let page;
  const connect = (/** @type {import("./room.js").Protocol} */ protocol) =>
    (page = new RoomPage(protocol.onMessage, { ...protocol, reloadsOnNewSeat: true })).socket;
  const name = `library ${location.pathname}${location.search}`;
  const kept = readSaved(name);
  const progress = kept?.outbox?.length ? kept : undefined;
  const options = { url: location.origin, token: () => page.ticket?.token ?? "", connect, progress };
  return new Promise((resolve) => {
    Room.open(options, (progressNow, closed) => keepOverReload(name, progressNow, closed)).then((room) => {
      if (page.chat) page.chat.send = (text) => room.chat(text);
      room.on("error", ({ code, message }) => {
        if (!QUIET_REFUSALS.includes(code)) toast(message);
      });
      resolve({ room, page });
    }, console.info);
  });
}
