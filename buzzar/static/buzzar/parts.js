// Words and pieces that the three pages share.

import { byId, el, keyed, refill, show, write } from "../rooms/dom.js";
import { clockTime, formatNumber, gettext, joinList, locale, ngettext } from "../rooms/text.js";

/**
 * @typedef {import("./quiz-client.js").Mark} Mark
 * @typedef {import("./quiz-client.js").Standing} Standing
 */

export const TICK_MS = 200;
const HURRY_SECONDS = 5;

/** @param {number} milliseconds */
export function gap(milliseconds) {
  const digits = milliseconds < 10 ? 3 : 2;
  const format = { minimumFractionDigits: digits, maximumFractionDigits: digits };
  return gettext("+%(gap)s s", { gap: (milliseconds / 1000).toLocaleString(locale, format) });
}

/** @param {number} amount */
export function signed(amount) {
  return amount.toLocaleString(locale, { signDisplay: "exceptZero" }).replace("-", "−");
}

/** @param {number} count */
export function pointsText(count) {
  return ngettext("%(count)s point", "%(count)s points", count);
}

/**
 * @param {string[]} names
 * @param {number} count How many there are in all.
 */
export function someNames(names, count) {
  // Isolated, so that a name in a right-to-left script does not move its neighbours.
  const listed = joinList(names.map((name) => `\u2068${name}\u2069`));
  const more = count - names.length;
  return more ? gettext("%(listed)s and %(more)s more", { listed, more }) : listed;
}

/** @param {import("./quiz-client.js").Round} round */
export function roundName({ number }) {
  return gettext("Question %(number)s", { number });
}

/** @param {import("./options.js").PackSummary} pack */
export function packRoundName({ number, total }) {
  return number ? gettext("Question %(number)s of %(total)s", { number, total }) : gettext("Extra question");
}

/** @param {string} mediaId Only the current question's can be fetched. */
export function smallPictureUrl(mediaId) {
  return `${byId("room").dataset.url}quiz/media/${mediaId}?small`;
}

/** @type {Map<string, Map<string, ChildNode>>} By list, and then by what the row shows. */
const shownRows = new Map();

/** @param {any} item */
const defaultKey = (item) => item.id ?? item.name ?? item.text ?? JSON.stringify(item);

/**
 * Updates a list, and builds only the rows whose item has changed.
 * @template T
 * @param {string} id
 * @param {T[]} items
 * @param {(item: T) => HTMLElement} build
 * @param {(item: T) => string | number} [keyOf] What makes it the same row. By default its id, name or text.
 */
export function showRows(id, items, build, keyOf = defaultKey) {
  const before = shownRows.get(id);
  const contents = items.map((item) => JSON.stringify(item));
  const rows = items.map((item, index) => {
    const unchanged = before?.get(contents[index]);
    before?.delete(contents[index]);
    return unchanged ?? keyed(keyOf(item), build(item));
  });
  shownRows.set(id, new Map(refill(byId(id), rows).map((row, index) => [contents[index], row])));
}

/** @param {Mark | null} mark */
export function markClass(mark) {
  if (!mark) return "";
  return mark.right ? "is-right" : "is-wrong";
}

/** @param {Mark | null} mark */
export function markBadge(mark) {
  if (!mark) return null;
  const word = mark.right ? `✓ ${gettext("Right")}` : `✗ ${gettext("Wrong")}`;
  return el("span", { className: "mark" }, word);
}

/** @param {Standing} standing */
export function standingRow({ rank, name, points, tags }) {
  return el(
    "li",
    {},
    el("span", { className: "rank" }, String(rank)),
    el("bdi", { className: "name truncated" }, [name, ...tags].join(" ")),
    el("strong", { className: "points" }, formatNumber(points)),
  );
}

/**
 * The teams, if anybody plays in teams, and otherwise the players.
 * @param {import("./quiz-client.js").View} view
 */
export function contenders({ standings }) {
  return standings.teams.length ? standings.teams : standings.players;
}

/** @param {import("./quiz-client.js").View} view Those who tie share a step. */
export function showPodium(view) {
  const steps = [1, 2, 3].flatMap((rank) => {
    const tied = contenders(view).filter((each) => each.rank === rank);
    const more = (view.standings.steps?.[rank - 1] ?? tied.length) - tied.length;
    return tied.length ? { id: rank, names: tied.map((each) => each.name), more, points: tied[0].points } : [];
  });
  showRows("podium", steps, ({ id: rank, names, more, points }) => {
    const pieces = names.map((name, index) => el("span", {}, el("bdi", {}, name), index < names.length - 1 && ","));
    if (more) pieces.push(el("span", {}, gettext("and %(more)s more", { more })));
    return el(
      "li",
      { className: `step-${rank}` },
      el("strong", {}, ...pieces.flatMap((piece, index) => (index ? [" ", piece] : piece))),
      el("span", {}, pointsText(points)),
      el("span", { className: "block" }, String(rank)),
    );
  });
}

/**
 * @param {{secondsLeft(): number | null}} client
 * @param {(left: number) => void} [onTick]
 */
export function runTimer(client, onTick) {
  setInterval(() => {
    const left = client.secondsLeft();
    show("timer", left !== null);
    if (left === null) return;
    const whole = Math.ceil(left);
    write("timer", clockTime(whole));
    byId("timer").classList.toggle("hurry", whole <= HURRY_SECONDS);
    onTick?.(left);
  }, TICK_MS);
}

/** Works only on HTTPS. Elsewhere the screen sleeps, and the page catches up when it wakes. */
export function keepAwake() {
  const request = () => document.hidden || navigator.wakeLock?.request().catch(() => {});
  document.addEventListener("visibilitychange", request);
  request();
}
