// A timed round's clock, and the podium after it.

import { byId, el, keyed, refill, write } from "../rooms/dom.js";
import { clockTime, gettext, ngettext } from "../rooms/text.js";
import { play } from "./sounds.js";

/**
 * @typedef {{rank: number, member: string, name: string, points: number, computer: boolean}} Place
 * @typedef {{number: number, seconds: number, podium: Place[] | null}} Round
 */

const LAST_SECONDS = 5;

// Only the room of a group, which plays a single round, has this card.
const gathering = document.getElementById("gathering");

let timer = 0;

/**
 * @param {Round} round
 * @param {string | null} you
 */
export function showRound({ number, seconds, podium }, you) {
  const isOver = podium !== null && number > 0;
  byId("clock").hidden = podium !== null;
  const isNews = isOver && byId("results").hidden;
  byId("results").hidden = !isOver;
  if (gathering) gathering.hidden = number > 0 || seconds > 0;
  if (isOver) {
    const numbered = podium.length
      ? gettext("Round %(number)s is over", { number })
      : gettext("Nobody scored in round %(number)s", { number });
    const single = podium.length ? gettext("Final result") : gettext("Nobody scored");
    write("results-heading", gathering ? single : numbered);
    refill(byId("podium"), podium.map((place) => keyed(place.member, podiumItem(place, you))));
    if (isNews) play("podium");
  }
  runClock(performance.now() + seconds * 1000, podium === null);
}

/**
 * @param {Place} place
 * @param {string | null} you
 */
function podiumItem({ rank, member, name, points, computer }, you) {
  const tag = computer ? gettext("computer") : member === you && gettext("you");
  return el(
    "li",
    { className: `rank-${rank}` },
    el("strong", {}, String(rank)),
    el("small", {}, ngettext("%(count)s point", "%(count)s points", points)),
    el("bdi", { className: "truncated" }, name),
    tag && el("span", { className: "tag" }, tag),
  );
}

/**
 * @param {number} endsAt
 * @param {boolean} inPlay
 */
function runClock(endsAt, inPlay) {
  clearTimeout(timer);
  const left = Math.max(0, endsAt - performance.now());
  const seconds = Math.ceil(left / 1000);
  const isEnding = inPlay && seconds <= LAST_SECONDS;
  write("clock", clockTime(seconds));
  byId("clock").classList.toggle("ending", isEnding);
  write("next-round", gettext("Next round in %(seconds)s", { seconds }));
  if (!seconds) return;
  if (isEnding) play("tick");
  timer = setTimeout(() => runClock(endsAt, inPlay), Math.ceil(left % 1000) + 1);
}
