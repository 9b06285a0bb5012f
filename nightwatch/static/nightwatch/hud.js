// The words and buttons round the board.

import { byId, el, write } from "../rooms/dom.js";
import { clockTime, gettext, ngettext } from "../rooms/text.js";

/** @import {Guard, Role, State} from "./types.js" */

const NEWS_MS = 3000;
const URGENT_SECONDS = 15;

let newsUntil = 0;

/** @param {string} text It replaces the advice for a moment. */
export function announce(text) {
  newsUntil = performance.now() + NEWS_MS;
  write("advice", text);
}

export function forgetNews() {
  newsUntil = 0;
}

/**
 * @param {Role | null} role
 * @param {string} phase
 * @param {number} left Treasures.
 */
export function advise(role, phase, left) {
  if (performance.now() > newsUntil) write("advice", advice(role, phase, left));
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
 * @param {string} what
 * @param {Role | null} role
 * @param {number} number Of the guard, if it is about one.
 */
export function report(what, role, number) {
  if (what === "alarm") announce(gettext("Alarm! A treasure is gone."));
  if (what === "knockout") announce(gettext("Guard %(number)s is out cold.", { number: number + 1 }));
  if (what === "seen" && role === "Guard") announce(gettext("There’s the thief!"));
  if (what === "seen" && role === "Thief") announce(gettext("Spotted! Get out of the light."));
}

/** @param {number} seconds */
export function showClock(seconds) {
  const whole = Math.max(0, Math.ceil(seconds));
  write("clock", clockTime(whole));
  byId("clock").classList.toggle("urgent", whole <= URGENT_SECONDS);
}

/** @param {State | undefined} state */
export function showThiefsTools(state) {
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
 * A second finger makes no click, and the first is on the stick.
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
