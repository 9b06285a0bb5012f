// Keeps the list of rooms fresh, and filters and pages it without a reload.

import { byId, onSubmit, refill } from "./dom.js";
import { pageSocket } from "./page-socket.js";

const TYPING_MS = 200;
const FRESH_MS = 1500;

const list = byId("room-list");
const filters = byId("filters", HTMLFormElement);
let loadedAt = -Infinity;
let timer = 0;
let latest = 0;
let stale = false;
/** @type {Record<string, number>} Counts heard while a load is under way are newer than it. */
let newerCounts = {};

async function load() {
  clearTimeout(timer);
  [timer, stale, loadedAt, newerCounts] = [0, false, performance.now(), {}];
  const request = ++latest;
  try {
    const response = await fetch(`${list.dataset.source}${location.search}`);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (!response.ok || request !== latest) return;
    refill(list, [...page.body.childNodes]);
    showCounts(newerCounts);
  } catch {
    // The socket is down too, and its return loads the list again.
  }
}

/** Every open lobby hears of a change at once, so each waits a little, and a hidden one longer. */
function loadSoon() {
  stale = true;
  if (timer || document.hidden) return;
  const wait = Math.max(0, loadedAt + FRESH_MS - performance.now()) + Math.random() * 300;
  timer = setTimeout(load, wait);
}

/** @param {Record<string, number>} counts */
function showCounts(counts) {
  for (const [id, count] of Object.entries(counts)) {
    for (const place of list.querySelectorAll(`[data-count-of="${id}"]`)) {
      place.textContent = String(count);
    }
  }
}

/**
 * @param {string[]} games Those that are switched on.
 * @param {boolean} allowsNewRooms
 */
function showOffers(games, allowsNewRooms) {
  for (const card of document.querySelectorAll("[data-game]")) {
    card.toggleAttribute("hidden", !games.includes(card.getAttribute("data-game") ?? ""));
  }
  for (const each of document.querySelectorAll("[data-new-rooms]")) {
    each.toggleAttribute("hidden", each.getAttribute("data-new-rooms") !== String(allowsNewRooms));
  }
}

function applyFilters() {
  const query = new URLSearchParams();
  for (const [name, value] of new FormData(filters)) if (value) query.set(name, String(value));
  history.replaceState(null, "", String(query) ? `?${query}` : location.pathname);
  clearTimeout(timer);
  timer = setTimeout(load, TYPING_MS);
}

filters.addEventListener("input", applyFilters);
onSubmit("filters", applyFilters);
list.addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest(".pages a");
  if (!(link instanceof HTMLAnchorElement)) return;
  event.preventDefault();
  history.replaceState(null, "", link.search);
  load().then(() => filters.scrollIntoView({ block: "nearest" }));
});
document.addEventListener("visibilitychange", () => stale && loadSoon());

pageSocket("/ws/lobby", {
  onState(state) {
    // Whatever happened before the socket opened was missed.
    if (state === "live") loadSoon();
  },
  onMessage({ counts, changed, games, new_rooms: allowsNewRooms }) {
    if (games) showOffers(games, allowsNewRooms);
    if (changed) loadSoon();
    if (!counts) return;
    Object.assign(newerCounts, counts);
    showCounts(counts);
  },
}).open();
