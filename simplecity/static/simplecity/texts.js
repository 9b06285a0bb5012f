// What the page says about a tile and about the city.

import { gettext, joinList, locale, ngettext, pgettext } from "../rooms/text.js";
import { COSTS, FACTORY, HOME, LOTS, OPEN, ROAD, SHOP } from "./city.js";

const HIGH_NEED = 12;
const HIGH_TAX = 15;
const MAX_TAX = 20;
// A shorter road serves no lot.
const MIN_ROAD_TILES = 4;

export const RANKS = [
  gettext("Hamlet"),
  gettext("Village"),
  gettext("Town"),
  gettext("City"),
  gettext("Metropolis"),
  gettext("Megalopolis"),
];

/** @type {Record<number, string[]>} By zone, then by level. */
const NAMES = {
  [OPEN]: [gettext("Open land")],
  [ROAD]: [gettext("Road")],
  [HOME]: [gettext("Lot for homes"), gettext("Cottage"), gettext("Houses"), gettext("Flats"), gettext("High-rise"), gettext("Tower")],
  [SHOP]: [gettext("Lot for shops"), gettext("Corner shop"), gettext("Store"), gettext("Arcade"), gettext("Offices"), gettext("Skyscraper")],
  [FACTORY]: [gettext("Lot for industry"), gettext("Workshop"), gettext("Mill"), gettext("Factory"), gettext("Plant"), gettext("Steelworks")],
};

/** @type {Record<string, string>} */
const HINTS = {
  growing: gettext("Growing."),
  full_grown: gettext("As large as a building gets."),
  no_road: gettext("To grow, it needs a road within two tiles, at least four tiles long."),
  polluted: gettext("Pollution holds it back. Keep industry four tiles away."),
  no_shops: gettext("To grow, it needs a shop within five tiles."),
  no_green: gettext("To become a tower, it needs open land next to it."),
  few_neighbours: gettext("To grow, it needs more people living within five tiles."),
  small_town: gettext("It can grow again when the city reaches its next rank."),
  no_jobs: gettext("Nobody moves in without jobs. Zone shops and industry."),
  no_customers: gettext("It needs more customers. Zone homes."),
  no_workers: gettext("It needs more workers. Zone homes."),
  cut_off: gettext("Its road does not lead to the rest of the city."),
  high_tax: gettext("The tax keeps people away."),
  broke: gettext("The city cannot pay for its services. It needs more tax, or less upkeep."),
};

export const number = new Intl.NumberFormat(locale, { maximumFractionDigits: 0 }).format;

/**
 * @param {{zone: number, level: number, size: number, people: number, pollution: number, hint: string | null}} tile
 * @returns {[string, string]} A heading, and a sentence.
 */
export function describeTile({ zone, level, size, people, pollution, hint }) {
  const facts = [NAMES[zone][level]];
  if (size && zone === HOME) facts.push(ngettext("%(count)s resident", "%(count)s residents", size));
  else if (size) facts.push(ngettext("%(count)s job", "%(count)s jobs", size));
  if (people) facts.push(gettext("%(people)s here now", { people }));
  if (pollution) facts.push(gettext("pollution %(pollution)s", { pollution }));
  const plain = zone === ROAD ? gettext("It serves lots up to two tiles away.") : gettext("Free to build on.");
  return [facts.join(" · "), hint ? HINTS[hint] : plain];
}

/**
 * @param {number} zone
 * @param {number} count
 * @param {number} short
 */
export function describePrice(zone, count, short) {
  if (!count) return LOTS.includes(zone) ? gettext("Taken: clear it first") : gettext("Nothing to do");
  if (!COSTS[zone]) return pgettext("price", "Free");
  const cost = ngettext("%(count)s coin", "%(count)s coins", count * COSTS[zone]);
  return short > 0 ? gettext("%(cost)s: %(short)s short", { cost, short }) : cost;
}

/** @param {(number | undefined)[]} zones Of the tiles that an edit would demolish. */
export function describeLosses(zones) {
  const [homes, shops, factories, roads] = [...LOTS, ROAD].map((zone) => zones.filter((each) => each === zone).length);
  const losses = [
    homes && ngettext("%(count)s home", "%(count)s homes", homes),
    shops && ngettext("%(count)s shop", "%(count)s shops", shops),
    factories && ngettext("%(count)s factory", "%(count)s factories", factories),
    roads && ngettext("%(count)s road tile", "%(count)s road tiles", roads),
  ];
  return zones.length ? gettext("Removes %(things)s", { things: joinList(losses.filter((each) => each !== 0)) }) : "";
}

/**
 * The most useful next step that a builder can take now.
 * @param {import("./city.js").City} city
 */
export function adviceFor(city) {
  const { money, paused, taxes, upkeep } = city.stats;
  const [advice, cost = 0] = nextStep(city);
  if (cost <= money) return cost && !city.count(OPEN) ? gettext("The map is full. Clear some tiles to build anew.") : advice;
  if (paused) return gettext("Too few coins to build, and none come in during a pause. Press 1×.");
  if (taxes > upkeep) return gettext("Too few coins to build. Wait for taxes, or speed up with 4×.");
  return gettext("Too few coins to build. A grant adds one every three hours: wait, or speed up with 4×.");
}

/**
 * @param {import("./city.js").City} city
 * @returns {[advice: string, cost?: number]}
 */
function nextStep(city) {
  const { need, broke, districts, taxRate, paused, rank } = city.stats;
  const roadless = city.zones.filter((_, tile) => city.lacksRoad(tile)).length;
  if (!city.count(ROAD)) {
    const byTouch = matchMedia("(pointer: coarse)").matches;
    const how = byTouch ? gettext("Start with a road: tap where it begins, then where it ends.") : gettext("Start with a road: drag a line across the map.");
    return [how, MIN_ROAD_TILES * COSTS[ROAD]];
  }
  if (!city.count(HOME)) return [gettext("Now zone some homes, up to two tiles from the road."), COSTS[HOME]];
  if (!city.count(FACTORY)) return [gettext("People need jobs. Zone industry by the road, away from the homes."), COSTS[FACTORY]];
  if (!city.count(SHOP)) return [gettext("Zone a few shops near the homes."), COSTS[SHOP]];
  if (paused) return [gettext("The city is paused. You can still build."), COSTS[ROAD]];
  if (broke && rank > 0 && taxRate === MAX_TAX) return [gettext("Upkeep is more than the taxes bring in. Clear unused roads.")];
  if (broke && rank > 0) return [gettext("Upkeep is more than the taxes bring in. Raise the tax, or clear unused roads.")];
  if (taxRate > HIGH_TAX) return [gettext("The tax is so high that people stay away.")];
  if (roadless) {
    return [ngettext("%(count)s lot has no road. It has a red sign.", "%(count)s lots have no road. They have red signs.", roadless), COSTS[ROAD]];
  }
  if (districts > 1) return [gettext("Your roads are not all joined. People work only where theirs leads."), COSTS[ROAD]];
  if (Math.max(...need) < HIGH_NEED) return [gettext("All is in balance. Pick a building to see what it needs.")];
  const wanted = need.indexOf(Math.max(...need));
  const advice = [
    gettext("People want to move here. Zone homes, or pick one to see what holds it back."),
    gettext("People want more shops, near their homes."),
    gettext("People want work. Zone more industry."),
  ];
  return [advice[wanted], COSTS[LOTS[wanted]]];
}
