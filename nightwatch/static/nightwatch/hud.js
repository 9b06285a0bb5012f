// The text and buttons around the board.

import { byId, el, write } from "../rooms/dom.js";
import { clockTime, gettext, ngettext } from "../rooms/text.js";

/** @import {Guard, Role, State} from "./types.js" */

const MESSAGE_MS = 3000;
const URGENT_SECONDS = 15;

let messageUntil = 0;

/** @param {string} text It replaces the advice for a moment. */
export function showMessage(text) {
  messageUntil = performance.now() + MESSAGE_MS;
  write("advice", text);
}

export function clearMessage() {
  messageUntil = 0;
}

/**
 * @param {Role | null} role
 * @param {string} phase
 * @param {number} left Treasures.
 */
export function showAdvice(role, phase, left) {
  if (performance.now() > messageUntil) write("advice", advice(role, phase, left));
}

/**
 * @param {Role | null} role
 * @param {string} phase
 * @param {number} left
 */
function advice(role, phase, left) {
  if (phase === "Load") return gettext("Waiting for both to load…");
  if (!role) return gettext("You see both sides.");
  if (role === "Guard") {
    if (phase === "Prepare") return gettext("Tap to place a guard. Tap one to turn it.");
    if (!left) return gettext("The thief has everything. Guard the exits!");
    return gettext("Catch the thief in a beam, or last until dawn.");
  }
  if (phase === "Prepare") return gettext("You are the thief. The guards are getting ready…");
  if (!left) return gettext("You have it all. Get to a green exit!");
  return ngettext(
    "%(count)s treasure to steal. Stay in the dark.",
    "%(count)s treasures to steal. Stay in the dark.",
    left,
  );
}

/**
 * @param {string} event
 * @param {Role | null} role
 * @param {number} number Of the guard, if it is about one.
 */
export function showEvent(event, role, number) {
  if (event === "alarm") showMessage(gettext("Alarm! A treasure is gone."));
  if (event === "knockout") showMessage(gettext("Guard %(number)s is out cold.", { number: number + 1 }));
  if (event === "seen" && role === "Guard") showMessage(gettext("There’s the thief!"));
  if (event === "seen" && role === "Thief") showMessage(gettext("Spotted! Get out of the light."));
}

/** @param {number} seconds */
export function showClock(seconds) {
  const whole = Math.max(0, Math.ceil(seconds));
  write("clock", clockTime(whole));
  byId("clock").classList.toggle("urgent", whole <= URGENT_SECONDS);
}

/** @param {State | undefined} state */
export function showThiefButtons(state) {
  write("smoke-count", state ? `×${state.Smoke}` : "");
  byId("smoke", HTMLButtonElement).disabled = !state?.Smoke;
  byId("knockout").classList.toggle("armed", state?.Victim !== undefined);
}

/**
 * @param {Guard[]} guards
 * @param {number | undefined} selected
 * @param {(number: number) => void} select
 */
export function showGuardButtons(guards, selected, select) {
  const row = byId("guards");
  if (row.childElementCount !== guards.length) {
    row.replaceChildren(...guards.map(() => el("button", { className: "pad" })));
  }
  for (const { Number, Mood } of guards) {
    const button = /** @type {HTMLButtonElement} */ (row.children[Number]);
    const text = `${Number + 1}${{ Calm: "", Curious: " ?", Alert: " !", Down: " zZ" }[Mood]}`;
    if (button.textContent !== text) {
      button.textContent = text;
      button.ariaLabel = gettext("Guard %(number)s", { number: text });
      button.dataset.mood = Mood;
    }
    button.ariaPressed = String(Number === selected);
    onPress(button, () => select(Number));
  }
}

/**
 * Uses pointerdown, since a second finger makes no click while the first is on the stick.
 * @param {HTMLElement} button
 * @param {() => void} action
 */
export function onPress(button, action) {
  button.onpointerdown = action;
  button.onclick = (event) => {
    if (!event.detail) action(); // From the keyboard.
    else byId("board").focus({ preventScroll: true });
  };
}
