// Turns keys and swipes into directions.

/** @import { Direction } from "./board.js" */

/**
 * By position on the keyboard, so that WASD is the same cluster on every layout.
 * @type {Record<string, Direction | undefined>}
 */
const KEYS = {
  ArrowUp: "north",
  ArrowRight: "east",
  ArrowDown: "south",
  ArrowLeft: "west",
  KeyW: "north",
  KeyD: "east",
  KeyS: "south",
  KeyA: "west",
};

// In CSS pixels.
const SWIPE_LENGTH = 18;
// A further turn in the same drag must be this clear, or a slanting swipe would zigzag.
const TURN_CLARITY = 1.5;

/**
 * @param {HTMLElement} surface Where swipes start. Touches on it no longer scroll the page.
 * @param {(direction: Direction) => void} onDirection
 */
export function listenForSteering(surface, onDirection) {
  listenForKeys(onDirection);
  listenForSwipes(surface, onDirection);
}

/** @param {(direction: Direction) => void} onDirection */
function listenForKeys(onDirection) {
  addEventListener("keydown", (event) => {
    const direction = KEYS[event.code];
    const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
    if (!direction || modified || isField(event.target)) return;
    // Repeats too: a held arrow must not scroll the page.
    event.preventDefault();
    if (!event.repeat) onDirection(direction);
  });
}

/** @param {EventTarget | null} target */
function isField(target) {
  return (
    target instanceof HTMLElement &&
    (target.isContentEditable || target.matches("input, textarea, select"))
  );
}

/**
 * @param {HTMLElement} surface
 * @param {(direction: Direction) => void} onDirection
 */
function listenForSwipes(surface, onDirection) {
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
    if (direction === drag.direction || (drag.direction && along < across * TURN_CLARITY)) return;
    drag.direction = direction;
    onDirection(direction);
  });

  for (const ending of /** @type {const} */ (["pointerup", "pointercancel"])) {
    addEventListener(ending, ({ pointerId }) => {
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
