// One tick of movement, which must match nightwatch/rules/actors.py exactly.

import { NARROW, SOLID, STEPS, UNIT } from "./level.js";

/** @import {Level} from "./level.js" */
/** @import {Direction, Point, Role, Speed} from "./types.js" */

const HALF_WIDTH = 12;
const WALK = 6;
const GUARD_RUN = 10;

/**
 * @param {Level} level
 * @param {Role} role
 * @param {Point} from
 * @param {Direction} direction
 * @param {Speed} speed
 * @param {number} thiefRunSpeed Units per tick. It falls as the sack fills.
 * @returns {Point}
 */
export function advance(level, role, from, direction, speed, thiefRunSpeed) {
  if (speed === "Idle") return from;
  const runs = speed === "Run" && !(level.under(from) & NARROW);
  const distance = !runs ? WALK : role === "Thief" ? thiefRunSpeed : GUARD_RUN;
  const barrier = role === "Thief" ? SOLID : SOLID | NARROW;
  const [dx, dy] = STEPS[direction];
  const sign = dx + dy;
  let [along, across] = dx ? [from.X, from.Y] : [from.Y, from.X];
  const ahead = Math.floor((along + sign * (HALF_WIDTH + distance)) / UNIT);
  const [lowBlocked, highBlocked] = [across - HALF_WIDTH, across + HALF_WIDTH].map((edge) => {
    const lane = Math.floor(edge / UNIT);
    return (dx ? level.at(ahead, lane) : level.at(lane, ahead)) & barrier;
  });
  if (!lowBlocked && !highBlocked) {
    along += sign * distance;
  } else if (lowBlocked && highBlocked) {
    along = sign > 0 ? ahead * UNIT - 1 - HALF_WIDTH : (ahead + 1) * UNIT + HALF_WIDTH;
  } else {
    across += lowBlocked ? distance : -distance;
  }
  return dx ? { X: along, Y: across } : { X: across, Y: along };
}
