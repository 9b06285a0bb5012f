// The card between two lives: what ended the last, and the count to the next.

import { byId } from "../rooms/dom.js";
import { gettext, ngettext } from "../rooms/text.js";

/** @typedef {{score: number, cause: "wall" | "self" | "snake" | "eaten", by: string | null}} Death */

let timer = 0;

/** @param {string} text */
export function explain(text) {
  byId("interlude-text").textContent = text;
}

/** @param {Death} death */
export function explainDeath({ score, cause, by }) {
  const name = by ?? "";
  const reason = {
    wall: gettext("You hit a wall."),
    self: gettext("You bit yourself."),
    snake: gettext("You ran into %(name)s.", { name }),
    eaten: gettext("%(name)s ate you.", { name }),
  }[cause];
  explain(`${reason} ${ngettext("%(count)s point.", "%(count)s points.", score)}`);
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
}
