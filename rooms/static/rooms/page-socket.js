// A socket of the site's own pages. It speaks the envelope of rooms/envelope.py.

import { byId, toast } from "./dom.js";
import { GamesiteError } from "./errors.js";
import { setPushed, showAnnouncements, showDatabaseProblem, showNotice } from "./notices.js";
import { Outbox } from "./outbox.js";
import { sitePath } from "./paths.js";
import { ReconnectingSocket } from "./reconnecting-socket.js";
import { formatMessage, gettext } from "./text.js";

/** @import { SocketOptions } from "./reconnecting-socket.js" */
/** @typedef {Partial<SocketOptions> & {key?: () => Promise<string>, query?: () => string}} PageOptions */

/** @param {{code: string, params: Record<string, string>}} message */
export const errorOf = (message) => new GamesiteError(message.code, formatMessage(message));

/**
 * The connection's badge says all that there is to say about the others.
 * @param {GamesiteError} error
 */
export const needsMessage = ({ code }) => code !== "come_back" && code !== "offline";

/**
 * How any socket of a page connects and closes.
 * @param {string} path
 * @param {Pick<PageOptions, "key" | "query">} options
 * @returns {Omit<SocketOptions, "onMessage">}
 */
export function envelopeOptions(path, { key, query }) {
  return {
    ping: () => "ping",
    pingMs: 10_000,
    silentMs: 4000,
    async target() {
      const subprotocols = key ? ["gamesite", `seat.${await key()}`] : ["gamesite"];
      return [`${location.origin.replace("http", "ws")}${sitePath(path)}${query?.() ?? ""}`, subprotocols];
    },
    readClosing: (message) => message.site === "closing" && errorOf(message),
  };
}

/** A socket's requests, each of which the room applies once. */
export class PageOutbox extends Outbox {
  // The room keeps each sender's last number, and applies nothing up to it again.
  #sender = crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
  #count = 0;

  /** @param {(text: string) => unknown} send */
  constructor(send) {
    super((text) => send(`!${text}`));
  }

  /** @type {(text: string, chat?: boolean) => Promise<void>} */
  async request(text, chat = false) {
    return this.add({ id: `${this.#sender}-${++this.#count}`, text, chat });
  }

  /** @param {any} message Any message of the envelope. */
  receive(message) {
    if (message.site === "ack") this.answer(message.n);
    else if (message.site === "refused" && message.n) this.answer(message.n, errorOf(message));
    else if (message.site === "refused") toast(errorOf(message).message);
    else if (message.site === "welcome") {
      this.limits = message.limits;
      this.resume(0);
    }
  }
}

/**
 * The page's main socket, which also runs its connection badge and its notices.
 * @param {string} path
 * @param {PageOptions} options
 */
export function pageSocket(path, { key, query, onMessage, onState, ...options }) {
  let isFirstMessage = false;
  return new ReconnectingSocket({
    ...envelopeOptions(path, { key, query }),
    ...options,
    onState(state) {
      isFirstMessage = state === "live";
      if (state === "closed") setPushed(false);
      showConnection(state);
      onState?.(state);
    },
    onMessage(message, text) {
      const { site } = message;
      // A problem that still lasts is the first thing that a new connection hears.
      if (site === "database") showDatabaseProblem(message.code && formatMessage(message));
      else if (isFirstMessage) showDatabaseProblem("");
      isFirstMessage = false;
      if (site && message.announcements) {
        setPushed(true);
        showAnnouncements(message.announcements);
      }
      if (site === "notice") showNotice(formatMessage(message));
      else if (!["pong", "database", "announcements"].includes(site)) onMessage?.(message, text);
    },
  });
}

/** @param {import("./reconnecting-socket.js").State} state */
export function showConnection(state) {
  const badge = byId("connection");
  badge.dataset.state = state;
  badge.textContent = {
    connecting: gettext("Connecting"),
    live: gettext("Live"),
    reconnecting: gettext("Reconnecting"),
    closed: gettext("Not connected"),
  }[state];
}
