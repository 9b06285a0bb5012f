// What surrounds the picture during a turn: the word or its hint, the clock, and the banner.

import { byId, el, keyed, refill, show, write } from "../rooms/dom.js";
import { formatNumber, gettext, ngettext } from "../rooms/text.js";
import { nameIn } from "./names.js";

/** @import { View } from "./types.js" */

const HURRY_SECONDS = 10;
const MAX_GAINS_SHOWN = 6;

/**
 * @param {View} view
 * @param {string | null | undefined} you
 * @param {(index: number) => void} choose
 */
export function showTurn(view, you, choose) {
  write("round", gettext("Round %(round)s of %(rounds)s", { round: view.round, rounds: view.rounds }));
  write("task", view.phase === "reveal" ? outcomeText(view, you) : taskText(view, you));
  write("word", view.word);
  byId("prompt").style.setProperty("--length", String(view.word.length || view.hint.length));
  showHint(view.hint);
  show("give-up", view.phase === "drawing" && view.drawer === you);

  const banner = byId("banner");
  banner.hidden = view.phase === "drawing" || (view.phase === "reveal" && !Object.keys(view.gains).length);
  banner.dataset.phase = view.phase;
  write("banner-text", bannerText(view));
  const buttons = view.choices.map((word, index) =>
    keyed(`${view.turn} ${index}`, el("button", { className: "button", onclick: () => choose(index) }, el("bdi", {}, word))),
  );
  refill(byId("choices"), buttons);
  const gains = view.phase === "reveal" ? Object.entries(view.gains).sort((a, b) => b[1] - a[1]) : [];
  const shown = gains.filter(([id], index) => index < MAX_GAINS_SHOWN || id === you);
  refill(byId("gains"), shown.map(([id, points]) => gainRow(view, id, points)));
}

/**
 * @param {View} view
 * @param {number} seconds That are left.
 */
export function showClock({ phase, drawing_seconds: duration }, seconds) {
  const clock = byId("seconds");
  clock.classList.toggle("idle", phase === "reveal");
  clock.classList.toggle("hurry", phase === "drawing" && seconds <= HURRY_SECONDS);
  clock.style.setProperty("--left", String(phase === "drawing" ? seconds / duration : 0));
  write("seconds", formatNumber(Math.ceil(seconds)));
}

/** @type {(view: View, you: string | null | undefined) => string} */
function taskText(view, you) {
  if (view.phase !== "drawing") return "";
  if (view.drawer === you) return gettext("Draw this");
  if (you && you in view.gains) return gettext("You got it!");
  return gettext("%(name)s is drawing", { name: nameIn(view, view.drawer) });
}

/** @param {View} view */
function bannerText(view) {
  if (view.phase === "paused") return gettext("Waiting for the other players to come back.");
  if (view.choices.length) return gettext("Your turn! Choose a word.");
  return view.phase === "choosing" ? gettext("%(name)s is choosing a word.", { name: nameIn(view, view.drawer) }) : "";
}

/** @type {(view: View, you: string | null | undefined) => string} */
function outcomeText(view, you) {
  if (view.outcome === "all_guessed") return gettext("Everybody got it!");
  if (view.outcome === "time_up") return Object.keys(view.gains).length ? gettext("Time is up.") : gettext("Nobody got it.");
  if (view.outcome === "gave_up" && view.drawer === you) return gettext("You gave up.");
  if (view.outcome === "gave_up") return gettext("%(name)s gave up.", { name: nameIn(view, view.drawer) });
  return gettext("The drawer could not go on.");
}

/** @param {string[]} hint An empty item is a hidden letter. */
function showHint(hint) {
  const element = byId("hint");
  const isLetter = (/** @type {string} */ each) => !each || /[\p{L}\p{N}]/u.test(each);
  const count = hint.filter(isLetter).length;
  const letters = hint.map((each) => el("span", { className: isLetter(each) ? "letter" : "gap" }, each));
  element.hidden = !hint.length;
  const spelled = hint.map((each) => each || "_").join(" ");
  element.setAttribute("aria-label", ngettext("%(count)s letter: %(hint)s", "%(count)s letters: %(hint)s", count, { hint: spelled }));
  refill(element, [...letters, el("small", {}, formatNumber(count))]);
}

/** @type {(view: View, id: string, points: number) => HTMLElement} */
function gainRow(view, id, points) {
  const name = el("bdi", { className: "truncated" }, nameIn(view, id));
  const row = keyed(id, el("li", {}, name, el("strong", {}, `+${formatNumber(points)}`)));
  row.dataset.member = id;
  return row;
}
