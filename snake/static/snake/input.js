// Turns keys and swipes into directions, and moves the focus between the board and the chat.

import { byId, comesFrom } from "../rooms/dom.js";
import { directionKeys, isShortcut } from "../rooms/keyboard.js";
import { DIRECTIONS } from "./board.js";

/** @import { Direction } from "./board.js" */

const KEYS = directionKeys(DIRECTIONS);

// In CSS pixels.
const SWIPE_LENGTH = 18;
// To turn again in one drag, one axis must be this much longer, or a diagonal swipe would zigzag.
const TURN_RATIO = 1.5;

/**
 * @param {HTMLElement} board
 * @param {(direction: Direction) => void} onDirection
 */
export function listenForKeys(board, onDirection) {
  const chat = byId("chat-text");
  byId("chat-form").addEventListener("submit", () => board.focus());
  chat.addEventListener("keydown", ({ key }) => key === "Escape" && board.focus());
  addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.target === board || event.target === document.body)) {
      event.preventDefault();
      chat.focus();
    }
    const direction = KEYS[event.code];
    if (!direction || event.shiftKey || isShortcut(event) || comesFrom(event, "input, textarea, select")) return;
    // Repeats too: a held arrow must not scroll the page.
    event.preventDefault();
    if (!event.repeat) onDirection(direction);
  });
}

/**
 * @param {HTMLElement} surface Where swipes start. Touches on it no longer scroll the page.
 * @param {(direction: Direction) => void} onDirection
 */
export function listenForSwipes(surface, onDirection) {
  /** @type {{pointerId: number, x: number, y: number, direction?: Direction} | null} */
  let drag = null;
  surface.style.touchAction = "none";

  surface.addEventListener("pointerdown", ({ button, pointerId, clientX, clientY }) => {
    if (button === 0) drag = { pointerId, x: clientX, y: clientY };
  });

  // On the window rather than by pointer capture, which would take clicks from buttons inside.
  addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
    if (drag?.pointerId !== pointerId) return;
    const [dx, dy] = [clientX - drag.x, clientY - drag.y];
    const along = Math.max(Math.abs(dx), Math.abs(dy));
    const across = Math.min(Math.abs(dx), Math.abs(dy));
    if (along < SWIPE_LENGTH) return;
    drag.x = clientX;
    drag.y = clientY;
    const direction = directionOf(dx, dy);
    if (direction === drag.direction || (drag.direction && along < across * TURN_RATIO)) return;
    drag.direction = direction;
    onDirection(direction);
  });

  for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
    addEventListener(type, ({ pointerId }) => {
      if (drag?.pointerId === pointerId) drag = null;
    });
  }
}

/**
 * @param {number} dx
 * @param {number} dy
 * @returns {Direction}
 */
function directionOf(dx, dy) {
  if (Math.abs(dx) > Math.abs(dy)) return dx > 0 ? "east" : "west";
  return dy > 0 ? "south" : "north";
}
