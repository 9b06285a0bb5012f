// Carries the library's frames between a game's frame and the page's socket. The game gets no key,
// so it can do only what the library's protocol lets this seat do. relay/library/frame.js is the other end.

import { exactJson } from "../relay/library/values.js";
import { showNotice } from "../rooms/notices.js";
import { errorOf } from "../rooms/page-socket.js";
import { keepOverReload, readSaved } from "../rooms/storage.js";

/** @import { ReconnectingSocket } from "../rooms/reconnecting-socket.js" */
/** @typedef {{port: MessagePort, request: string, id: number, isOpen: boolean}} Link One connection of the library. */

/** While no game is connected, the page holds the seat as a hidden tab, which is the last to be host. */
export const IDLE_QUERY = "?hidden=true&binary=true";
const IDLE_ANSWERS = new Map([["nudge", '{"t":"ping","hidden":true}'], ["yield", '{"t":"yielded"}']]);
/** A game that leaves and enters again at once, as in React's strict mode, keeps its seat. */
const LEAVE_MS = 1000;
const BACKLOG_MS = 100;

export class Bridge {
  #socket;
  #inviteLink;
  #hasStarted = false;
  #isLive = false;
  /** @type {MessagePort | undefined} Of a game that waits for the start. */
  #waiting;
  /** @type {Link | undefined} */
  #link;
  #links = 0;
  #leaveTimer = 0;
  #backlogTimer = 0;
  /** @type {unknown} What the library would keep in storage over a reload. */
  #progress;

  /**
   * @param {HTMLIFrameElement} frame
   * @param {ReconnectingSocket} socket
   * @param {string} inviteLink
   */
  constructor(frame, socket, inviteLink) {
    this.#socket = socket;
    this.#inviteLink = inviteLink;
    const name = `game ${location.pathname}${location.search}`;
    this.#progress = readSaved(name);
    keepOverReload(name, () => this.#progress);
    addEventListener("message", ({ source, data, ports: [port] }) => {
      // Every sandboxed page has the origin "null", so only the source tells them apart.
      if (!source || source !== frame.contentWindow) return;
      if (data?.gamesite === "progress" && typeof data.text === "string") this.#progress = data.text;
      else if (data?.gamesite === "wait" && port) this.#wait(port);
      else if (data?.gamesite === "open" && port) this.#open(port, data);
    });
  }

  /** The game has started, and the page's socket is in the room. */
  connect() {
    this.#hasStarted = this.#isLive = true;
    if (this.#waiting) this.#wait(this.#waiting);
    if (this.#link && !this.#link.isOpen) this.#socket.send(this.#link.request);
  }

  disconnect() {
    this.#isLive = false;
    if (this.#link?.isOpen) this.#close();
  }

  /**
   * @param {any} message From the room.
   * @param {unknown} raw
   */
  receive(message, raw) {
    const link = this.#link;
    if (!message.page) {
      const answer = IDLE_ANSWERS.get(message.t);
      if (link?.isOpen) link.port.postMessage({ data: raw });
      else if (answer) this.#socket.send(answer);
    } else if (link && link.id === message.id) {
      link.isOpen = message.page === "attached";
      if (link.isOpen) return link.port.postMessage({ open: true });
      const error = errorOf(message);
      showNotice(error.message);
      this.#close({ t: "closing", code: error.code, message: error.message });
    }
  }

  /** @param {MessagePort} port */
  #wait(port) {
    clearTimeout(this.#leaveTimer);
    this.#waiting = this.#hasStarted ? undefined : port;
    if (this.#hasStarted) port.postMessage({ inviteLink: this.#inviteLink, progress: this.#progress });
  }

  /**
   * @param {MessagePort} port
   * @param {Record<string, unknown>} options
   */
  #open(port, { query, version, hostOnly, state }) {
    this.#close();
    const id = ++this.#links;
    const options = [String(query), String(version).slice(0, 50), Boolean(hostOnly), state ?? {}];
    const request = exactJson.stringify(["attach", id, ...options]);
    const link = (this.#link = { port, request, id, isOpen: false });
    port.onmessage = ({ data }) => link === this.#link && this.#fromGame(link, data);
    if (this.#isLive) this.#socket.send(request);
    // The library may have found a dead connection before the page has.
    this.#socket.ping();
  }

  /**
   * @param {Link} link
   * @param {any} message
   */
  #fromGame({ isOpen }, message) {
    const data = message?.data;
    if (message?.close) {
      this.#close();
    } else if (data === '{"t":"leave"}') {
      this.#close({ t: "closing", code: "goodbye", message: "You have left this room." });
      this.#progress = undefined;
      this.#leaveTimer = setTimeout(() => this.#socket.send(data), LEAVE_MS);
    } else if (isOpen && isLibraryFrame(data)) {
      this.#socket.send(data);
      this.#reportBacklog();
    }
  }

  /** The library holds back live values while the network is behind. */
  #reportBacklog() {
    if (this.#backlogTimer) return;
    this.#backlogTimer = setTimeout(() => {
      this.#backlogTimer = 0;
      const { backlog } = this.#socket;
      this.#link?.port.postMessage({ backlog });
      if (backlog) this.#reportBacklog();
    }, BACKLOG_MS);
  }

  /** @param {object} [reason] Without one the library connects again. */
  #close(reason) {
    const port = this.#link?.port;
    this.#link = undefined;
    if (reason) port?.postMessage({ data: JSON.stringify(reason) });
    port?.postMessage({ close: true });
    port?.close();
  }
}

/** @param {any} data The page's own requests begin with "!" or "[". */
const isLibraryFrame = (data) =>
  typeof data === "string" ? data.startsWith("{") : data instanceof ArrayBuffer || ArrayBuffer.isView(data);
