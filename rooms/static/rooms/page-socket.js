// A socket of the site's own pages. It speaks the envelope of rooms/envelope.py.

import { byId } from "./dom.js";
import { GamesiteError } from "./errors.js";
import { setPushed, showAnnouncements, showDatabaseProblem, showNotice } from "./notices.js";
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
