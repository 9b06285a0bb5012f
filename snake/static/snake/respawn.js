// The card between two lives: the cause of death, and the countdown.

import { byId, write } from "../rooms/dom.js";
import { gettext, ngettext } from "../rooms/text.js";

/** @typedef {{score: number, cause: "wall" | "self" | "snake" | "eaten", by: string | null}} Death */

let timer = 0;

/**
 * @param {string} text
 * @param {string} [detail]
 * @param {"top" | "middle" | "bottom"} [place]
 */
export function showMessage(text, detail = "", place = "middle") {
  write("respawn-text", text);
  write("respawn-detail", detail);
  byId("respawn").dataset.place = place;
}

/**
 * @param {Death} death
 * @param {number} needed The points that it would have taken to eat the other snake.
 * @param {"top" | "bottom"} place Clear of the crash.
 */
export function showDeath({ score, cause, by }, needed, place) {
  const name = by ?? "";
  const [reason, advice] = {
    wall: [gettext("You hit a wall."), ""],
    self: [gettext("You bit yourself."), ""],
    snake: [
      gettext("You ran into %(name)s.", { name }),
      gettext("It takes %(needed)s to eat them.", { needed }),
    ],
    eaten: [gettext("%(name)s ate you.", { name }), gettext("Grow, and fewer snakes can.")],
  }[cause];
  const points = ngettext("You had %(count)s point.", "You had %(count)s points.", score);
  showMessage(reason, `${points} ${advice}`, place);
}

/** @param {number} seconds */
export function countDown(seconds) {
  clearTimeout(timer);
  byId("respawn").hidden = false;
  write("countdown", String(seconds));
  if (seconds > 1) timer = setTimeout(() => countDown(seconds - 1), 1000);
}

export function hideRespawnCard() {
  clearTimeout(timer);
  byId("respawn").hidden = true;
  const byTouch = matchMedia("(pointer: coarse)").matches;
  const how = byTouch ? gettext("Swipe to steer.") : gettext("Steer with the arrow keys or WASD.");
  showMessage(gettext("Get ready"), how);
}
