// Number helpers for the games.

export const TAU = 2 * Math.PI;

/**
 * If the limits cross, `min` wins.
 * @param {number} value
 * @param {number} min
 * @param {number} max
 */
export function clamp(value, min, max) {
  return Math.max(min, Math.min(max, value));
}

/**
 * @template T
 * @param {T[]} choices
 */
export function randomChoice(choices) {
  return choices[Math.floor(Math.random() * choices.length)];
}
