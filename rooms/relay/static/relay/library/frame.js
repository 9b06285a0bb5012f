// For a game in a room page's sandboxed frame: the library, over that page's socket.
// Built games carry a copy of this, so only add to its messages. catalogue/bridge.js is the other end.

import { GamesiteError, isTemporary } from "../../rooms/errors.js";
import { ReconnectingSocket } from "../../rooms/reconnecting-socket.js";
import { Room } from "./room.js";

/** @typedef {{version: string, state?: unknown, hostOnly?: boolean}} FrameOptions */

const PROGRESS_MS = 250;

/** @type {Promise<Room> | undefined} */
let pageRoom;

export const isInRoomPage = () => Boolean(globalThis.document) && window.parent !== window && window.name === "gamesite";

/**
 * The page has one seat, so every call gets the same room, until that is left.
 * @param {FrameOptions} options
 * @returns {Promise<Room>}
 */
export async function joinRoomPage(options) {
  const earlier = pageRoom;
  if (!earlier) return (pageRoom = openRoomPage(options));
  const room = await earlier.catch(() => null);
  // In React's strict mode the first caller has been cleaned up, and leaves as soon as it is in.
  await new Promise((resolve) => setTimeout(resolve));
  if (room && !Room.isLeft(room)) return room;
  await room?.leave();
  if (pageRoom === earlier) pageRoom = undefined;
  return joinRoomPage(options);
}

/**
 * Answers come through a port, which no other window can write to.
 * @param {object} message
 */
function askRoomPage(message) {
  const { port1, port2 } = new MessageChannel();
  window.parent.postMessage(message, "*", [port2]);
  return port1;
}

/** @param {FrameOptions} options */
async function openRoomPage(options) {
  const port = askRoomPage({ gamesite: "wait" });
  /** @type {{inviteLink: string, progress?: string}} */
  const { inviteLink, progress } = await new Promise((resolve) => (port.onmessage = ({ data }) => resolve(data)));
  const connect = (/** @type {import("./room.js").Protocol} */ protocol) => {
    const socket = new ReconnectingSocket({
      ...protocol,
      WebSocket: portSocketClass(options),
      target: async () => [protocol.query(), []],
      readClosing: ({ t, code, message }) => t === "closing" && new GamesiteError(code, message),
      retries: isTemporary,
    });
    socket.open();
    return socket;
  };
  const token = () => {
    throw new GamesiteError("use_room_page", "In a room page, the page’s own buttons do this.");
  };
  const roomOptions = { url: "", token, connect, inviteLink, progress: progress && JSON.parse(progress) };
  return Room.open(roomOptions, keepInRoomPage);
}

/**
 * A frame has no storage, and its last message before a reload may not arrive. So the page is kept
 * up to date, but with calls only while none can be sent: an older copy must not send one twice.
 * @type {NonNullable<Parameters<typeof Room.open>[1]>}
 */
function keepInRoomPage(progressNow, closed, room) {
  const keep = () => {
    const progress = room.status === "connected" ? { ...progressNow(), outbox: [] } : progressNow();
    window.parent.postMessage({ gamesite: "progress", text: JSON.stringify(progress) }, "*");
  };
  const timer = setInterval(() => room.status === "reconnecting" && keep(), PROGRESS_MS);
  room.on("status", (status) => status !== "closed" && keep());
  closed.addEventListener("abort", () => clearInterval(timer));
}

/**
 * As much of WebSocket as ReconnectingSocket uses.
 * @param {FrameOptions} options
 */
const portSocketClass = (options) =>
  class {
    bufferedAmount = 0;
    onopen = () => {};
    onclose = () => {};
    /** @type {(event: {data: unknown}) => void} */
    onmessage = () => {};
    #port;

    /** @param {string} query */
    constructor(query) {
      this.#port = askRoomPage({ gamesite: "open", query, ...options });
      this.#port.onmessage = ({ data: message }) => {
        if (message.open) this.onopen();
        else if (message.close) this.onclose();
        else if ("data" in message) this.onmessage(message);
        else this.bufferedAmount = message.backlog ?? this.bufferedAmount;
      };
    }

    /** @param {unknown} data */
    send(data) {
      this.#port.postMessage({ data });
    }

    close() {
      this.#port.postMessage({ close: true });
      this.#port.close();
    }
  };
