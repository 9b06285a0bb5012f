// The card between two lives: what ended the last, and the count to the next.

import { byId } from "../rooms/dom.js";
import { gettext, ngettext } from "../rooms/text.js";

/** @typedef {{score: number, cause: "wall" | "self" | "snake" | "eaten", by: string | null}} Death */

let timer = 0;

/**
 * @param {string} text
 * @param {string} [detail]
 * @param {"top" | "middle" | "bottom"} [place]
 */
export function explain(text, detail = "", place = "middle") {
  byId("interlude-text").textContent = text;
  byId("interlude-detail").textContent = detail;
  byId("interlude").dataset.place = place;
}

/**
 * @param {Death} death
 * @param {number} needed The points that it would have taken to eat the other snake.
 * @param {"top" | "bottom"} place Clear of the crash.
 */
export function explainDeath({ score, cause, by }, needed, place) {
  const name = by ?? "";
  const [reason, lesson] = {
    wall: [gettext("You hit a wall."), ""],
    self: [gettext("You bit yourself."), ""],
    snake: [
      gettext("You ran into %(name)s.", { name }),
      gettext("It takes %(needed)s to eat them.", { needed: needed.toLocaleString() }),
    ],
    eaten: [gettext("%(name)s ate you.", { name }), gettext("Grow, and fewer snakes can.")],
  }[cause];
  const points = ngettext("You had %(count)s point.", "You had %(count)s points.", score);
  explain(reason, `${points} ${lesson}`, place);
}

/** @param {number} seconds */
export function countDown(seconds) {
  clearTimeout(timer);
  byId("interlude").hidden = false;
  byId("countdown").textContent = String(seconds);
  if (seconds > 1) timer = setTimeout(() => countDown(seconds - 1), 1000);
}

export function endInterlude() {
  clearTimeout(timer);
  byId("interlude").hidden = true;
  const byTouch = matchMedia("(pointer: coarse)").matches;
  const how = byTouch ? gettext("Swipe to steer.") : gettext("Steer with the arrow keys or WASD.");
  explain(gettext("Get ready"), how);
}
