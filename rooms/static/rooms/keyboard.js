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
