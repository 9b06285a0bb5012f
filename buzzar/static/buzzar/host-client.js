// What the parts of the host's page share: the client, and ways to act and to ask.

import { byId, el, onClick, show, toast, write } from "../rooms/dom.js";
import { GamesiteError } from "../rooms/errors.js";
import { post } from "../rooms/http.js";
import { root } from "../rooms/room-page.js";
import { browserStorage } from "../rooms/storage.js";
import { gettext } from "../rooms/text.js";
import { HOST_KEY, QuizClient } from "./quiz-client.js";

/**
 * @typedef {{number: number, round: number, reason: string, names: string[], count: number, amounts: number[], stands: boolean}} Entry
 * @typedef {{text: string, ids: string[], mark: import("./quiz-client.js").Mark | null}} Group
 *
 * @typedef {import("./quiz-client.js").View & {
 *   stakes: {rightPoints: number, wrongPoints: number},
 *   players: import("./quiz-client.js").Player[],
 *   phones: (number | null)[],
 *   buzzes: import("./quiz-client.js").Buzz[],
 *   answers: Group[],
 *   answered: number,
 *   ledger: Entry[],
 *   guide: import("./host-guide.js").Guide | null,
 *   outline: {section: string, kind: import("./options.js").Kind, text: string}[],
 * }} HostView `phones` has each player's round trip in milliseconds, or null if they are away.
 */

/** @param {string} adminKey */
function ticketFor(adminKey) {
  browserStorage.setItem(HOST_KEY, adminKey);
  return { token: adminKey };
}

/** The room's creator is known by their cookie, and needs no link. */
export async function newTicket(alone = false) {
  if (!("owner" in root.dataset)) {
    browserStorage.removeItem(HOST_KEY);
    throw new GamesiteError("wrong_key", gettext("To host this quiz, open the private link from the host’s settings."));
  }
  return ticketFor((await post(`${root.dataset.url}quiz/host-key`, { alone: String(alone) })).adminKey);
}

const key = new URLSearchParams(location.hash.slice(1)).get("key") ?? browserStorage.getItem(HOST_KEY);
// Off the address bar, which may well be on the projector.
history.replaceState(null, "", location.pathname);

/** Sends "change" when there is more to show. */
export const updates = new EventTarget();
/** @type {QuizClient<HostView>} */
export const client = new QuizClient("host", () => updates.dispatchEvent(new Event("change")), {
  ticket: key ? ticketFor(key) : undefined,
  getTicket: newTicket,
  // After any other end, joining would be refused too.
  onError: ({ code }) => show("join-instead", ["wrong_key", "replaced"].includes(code) && !client.view.quiz?.locked),
});

/**
 * @param {string} command
 * @param {object} [payload]
 * @returns {Promise<boolean>} False if it was refused, which the host has then been told.
 */
export function act(command, payload) {
  return client.command(`game.${command}`, payload).then(
    () => true,
    (refusal) => {
      // Another host, or a timer, has taken that step already.
      if (refusal.code !== "step_over") toast(refusal.message);
      return false;
    },
  );
}

/**
 * A double click counts once, since its second half would hit the next player or the next entry.
 * @param {string} id
 * @param {() => unknown} action
 */
export function onPress(id, action) {
  onClick(id, (event) => event.detail < 2 && action());
}

/**
 * A small button in a row.
 * @param {string} id
 * @param {string} text
 * @param {string} label
 * @param {() => unknown} onclick
 */
export function rowButton(id, text, label, onclick) {
  return el("button", { id, className: "row-button", title: label, ariaLabel: label, onclick }, text);
}

/**
 * @param {string} heading
 * @param {string} text
 * @param {string} yes
 * @param {string} [warning]
 * @returns {Promise<boolean>}
 */
export function confirmed(heading, text, yes, warning = "") {
  const dialog = byId("confirm", HTMLDialogElement);
  write("confirm-heading", heading);
  write("confirm-text", text);
  write("confirm-yes", yes);
  write("confirm-warning", warning);
  show("confirm-warning", warning);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
  });
}
