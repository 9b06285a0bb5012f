// The quick match: waits in the queue, and goes to the room that it is given.

import { byId, write } from "../rooms/dom.js";
import { post } from "../rooms/http.js";
import { errorOf, needsMessage, pageSocket } from "../rooms/page-socket.js";
import { sitePath } from "../rooms/paths.js";
import { gettext } from "../rooms/text.js";
import "./preview.js";

const NO_MATCH = 134;

const form = byId("start", HTMLFormElement);
const dialog = byId("search", HTMLDialogElement);

const socket = pageSocket("/ws/nightwatch", {
  onState(state) {
    if (state === "live") send("N_Request", request());
  },
  onError: (error) => needsMessage(error) && stop(error.message),
  onMessage(message) {
    const { site, code, N_Response, N_Room, N_Error } = message;
    if (site === "refused") {
      const tooMany = gettext("Too many searches for a match came from your network. Try again later.");
      stop(code === "rate_limited" ? tooMany : errorOf(message).message);
    }
    if (N_Response) send("N_Acknowledgement", { Connection: "Success" });
    if (N_Room) {
      stop(gettext("Found somebody!"));
      location.assign(N_Room);
    }
    if (N_Error?.Code === NO_MATCH) {
      write("search-status", gettext("Nobody yet. Keep waiting, or play the computer."));
      socket.close();
      socket.open();
    } else if (N_Error) {
      stop(gettext("The search has ended. Try again."));
    }
  },
});

/**
 * @param {string} name
 * @param {object} body
 */
function send(name, body) {
  socket.send(JSON.stringify({ [name]: body }));
}

function request() {
  const chosen = new FormData(form);
  const role = chosen.get("role");
  const Roles = role ? [role] : shuffled(["Thief", "Guard"]);
  return { Levels: shuffled(chosen.getAll("level")).slice(0, 100), Roles, Referee: true };
}

/**
 * The queue picks the first choice that both sides accept, so the order must be random.
 * @template T
 * @param {T[]} choices
 */
function shuffled(choices) {
  const drawn = choices.map((choice) => ({ choice, order: Math.random() }));
  return drawn.sort((a, b) => a.order - b.order).map(({ choice }) => choice);
}

/** @param {string} text */
function stop(text) {
  socket.close();
  write("search-status", text);
}

form.addEventListener("change", () => {
  const hasLevel = new FormData(form).has("level");
  const first = /** @type {HTMLInputElement} */ (form.querySelector("[name=level]"));
  first.setCustomValidity(hasLevel ? "" : gettext("Choose at least one level."));
});

byId("quick").addEventListener("click", () => {
  if (!form.reportValidity()) return;
  write("search-status", gettext("Looking for an opponent…"));
  dialog.showModal();
  post(sitePath("/nightwatch/sign-on")).then(
    () => dialog.open && socket.open(),
    (refusal) => write("search-status", refusal.message),
  );
});
dialog.addEventListener("close", () => socket.close());
addEventListener("pagehide", () => dialog.close());
