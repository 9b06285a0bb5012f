// The badge that says whether a page is live.

import { byId } from "./dom.js";
import { gettext } from "./text.js";

/** @param {import("./live-socket.js").State} state */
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
