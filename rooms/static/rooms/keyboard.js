// Keys that steer a game.

/** @type {Record<string, number[]>} By `event.key`. */
export const ARROW_STEPS = { ArrowUp: [0, -1], ArrowRight: [1, 0], ArrowDown: [0, 1], ArrowLeft: [-1, 0] };

/**
 * Maps the arrows and WASD to a game's directions, by `event.code` so that any layout works.
 * @template T
 * @param {T[]} directions Clockwise from up.
 * @returns {Record<string, T>}
 */
export function directionKeys(directions) {
  const codes = [...Object.keys(ARROW_STEPS), "KeyW", "KeyD", "KeyS", "KeyA"];
  return Object.fromEntries(codes.map((code, index) => [code, directions[index % 4]]));
}

/** @param {KeyboardEvent} event */
export const isShortcut = (event) => event.ctrlKey || event.metaKey || event.altKey;

/**
 * What a key press means as a shortcut: a small letter, a digit, or else `event.key`. A Latin letter
 * counts as it is printed. A layout that has none there, or no digit, gets that of a US keyboard.
 * @param {KeyboardEvent} event
 * @returns {string} Empty with Ctrl, Alt or Meta, since those shortcuts are the browser's.
 */
export function shortcutKey(event) {
  const { key, code, shiftKey } = event;
  if (isShortcut(event)) return "";
  if (/^[a-z]$/i.test(key)) return key.toLowerCase();
  if (/^Digit\d$/.test(code) && !shiftKey) return code.slice(-1);
  // An input method, such as Korean, reports "Process".
  const isOtherScript = key === "Process" || /^(?!\p{Script=Latin})[\p{L}\p{M}]/u.test(key);
  return isOtherScript && /^Key[A-Z]$/.test(code) ? code.slice(-1).toLowerCase() : key;
}
