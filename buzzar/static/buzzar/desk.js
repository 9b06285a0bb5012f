// What the parts of the host's page share: the line, and ways to act and to ask.

import { byId, el, toast, write } from "../rooms/dom.js";
import { Line, page } from "./line.js";

/**
 * @typedef {{number: number, round: number, reason: string, names: string[], count: number, amounts: number[], stands: boolean}} Entry
 * @typedef {{text: string, ids: string[], mark: import("./line.js").Mark | null}} Group
 *
 * @typedef {import("./line.js").View & {
 *   players: import("./line.js").Player[],
 *   phones: (number | null)[],
 *   buzzes: import("./line.js").Buzz[],
 *   answers: Group[],
 *   ledger: Entry[],
 * }} HostView `phones` has each player's round trip in milliseconds, or null if they are away.
 */

export const KEY = `secret quiz host ${page.dataset.uid}`;
/** Sends "change" when there is more to show, and "lost" when the key no longer works. */
export const desk = new EventTarget();

/** @type {Line<HostView>} */
export const line = new Line(
  "host",
  () => desk.dispatchEvent(new Event("change")),
  (refusal) => desk.dispatchEvent(new CustomEvent("lost", { detail: refusal })),
);

/**
 * @param {string} command
 * @param {object} [payload]
 * @returns {Promise<boolean>} False if it was refused, which the host has then been told.
 */
export function act(command, payload) {
  return line.command(`game.${command}`, payload).then(
    () => true,
    (refusal) => (toast(refusal.message), false),
  );
}

/**
 * A double click counts once, since its second half would hit the next player or the next entry.
 * @param {string} id
 * @param {() => unknown} action
 */
export function onPress(id, action) {
  byId(id).addEventListener("click", (event) => event.detail < 2 && action());
}

/**
 * @param {string} id
 * @param {() => unknown} action
 */
export function onClick(id, action) {
  byId(id).addEventListener("click", action);
}

/**
 * @param {string} id
 * @param {() => unknown} action
 */
export function onSubmit(id, action) {
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

/**
 * A small button in a row.
 * @param {string} id Keeps the focus when the row is built again.
 * @param {string} text
 * @param {string} label
 * @param {() => unknown} onclick
 */
export function rowButton(id, text, label, onclick) {
  const button = el("button", { id, className: "row-button", title: label, onclick }, text);
  button.setAttribute("aria-label", label);
  return button;
}

/**
 * @param {string} heading
 * @param {string} text
 * @param {string} yes
 * @returns {Promise<boolean>}
 */
export function confirmed(heading, text, yes) {
  const dialog = byId("confirm", HTMLDialogElement);
  write("confirm-heading", heading);
  write("confirm-text", text);
  write("confirm-yes", yes);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
  });
}
