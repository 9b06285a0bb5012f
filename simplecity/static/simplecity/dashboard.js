// The statistics around the map.

import { byId, write } from "../rooms/dom.js";
import { gettext, locale } from "../rooms/text.js";
import { number, RANKS } from "./texts.js";

const RANK_UP_MS = 4500;
const LAST_RANK_WITH_BUILDINGS = 3;
const [CHART_WIDTH, CHART_HEIGHT] = [240, 56];

const signed = new Intl.NumberFormat(locale, { maximumFractionDigits: 0, signDisplay: "exceptZero" }).format;

const compact = new Intl.NumberFormat(locale, { notation: "compact", maximumSignificantDigits: 3 }).format;

/** @param {number} count */
function abbreviate(count) {
  return count < 10_000 ? number(count) : compact(count);
}

/** @param {import("./city.js").City} city */
export function showStats({ stats, history }) {
  const { money, population, rank, nextRank, peak, taxes, upkeep, need, day, hour } = stats;
  write("money", abbreviate(money));
  write("balance", gettext("%(amount)s a day", { amount: signed(taxes - upkeep) }));
  write("population", abbreviate(population));
  write("rank", RANKS[rank]);
  write("goal", nextRank ? gettext("%(rank)s at %(people)s", { rank: RANKS[rank + 1], people: number(nextRank) }) : "");
  byId("progress", HTMLProgressElement).value = nextRank ? peak / nextRank : 1;
  write("clock", gettext("Day %(day)s, %(hour)s:00", { day: number(day), hour: String(hour).padStart(2, "0") }));
  need.forEach((value, kind) => {
    const bar = byId(`need-${kind}`);
    // A healthy city has only small shortages. The square root makes them visible.
    bar.style.setProperty("--need", String(Math.sign(value) * Math.sqrt(Math.abs(value) / 100)));
    bar.ariaValueNow = String(value);
  });
  write("taxes", signed(taxes));
  write("upkeep", signed(-upkeep));
  write("jobs", number(stats.jobs));
  write("jobless", number(Math.floor(population / 2) - stats.employed));
  write("peak", number(peak));
  write("chart-end", gettext("Day %(day)s", { day: number(day) }));
  chart("money-chart", history.money, money, history.step, stats.time);
  chart("population-chart", history.population, population, history.step, stats.time);
}

/**
 * @param {string} id
 * @param {number[]} samples
 * @param {number} latest
 * @param {number} step
 * @param {number} time
 */
function chart(id, samples, latest, step, time) {
  const max = Math.max(...samples, latest);
  const points = [...samples, latest].map((value, at) => {
    const x = at < samples.length ? (at * step) / (time || 1) : 1;
    return `${(x * CHART_WIDTH).toFixed(1)},${(CHART_HEIGHT - (value / (max || 1)) * (CHART_HEIGHT - 2)).toFixed(1)}`;
  });
  const figure = byId(id);
  figure.querySelector("polyline")?.setAttribute("points", points.join(" "));
  figure.querySelector("polygon")?.setAttribute("points", `0,${CHART_HEIGHT} ${points.join(" ")} ${CHART_WIDTH},${CHART_HEIGHT}`);
  write(`${id}-max`, gettext("up to %(max)s", { max: number(max) }));
}

let rankUpTimer = 0;

/** @param {number} rank */
export function showRankUp(rank) {
  const box = byId("rank-up");
  box.hidden = false;
  write("rank-up-title", gettext("%(rank)s!", { rank: RANKS[rank] }));
  write("rank-up-text", rank <= LAST_RANK_WITH_BUILDINGS ? gettext("Buildings can now grow taller.") : gettext("Few cities come this far."));
  clearTimeout(rankUpTimer);
  rankUpTimer = setTimeout(() => (box.hidden = true), RANK_UP_MS);
}
