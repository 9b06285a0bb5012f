// Keeps the games and the rooms fresh, and filters and pages the rooms without a reload.

import { byId, onSubmit, refill, show } from "./dom.js";
import { pageSocket } from "./page-socket.js";
import { ngettext } from "./text.js";

const TYPING_MS = 200;
const FRESH_MS = 1500;

const list = byId("room-list");
const cards = byId("games");
const filters = byId("filters", HTMLFormElement);
let loadedAt = -Infinity;
let timer = 0;
let latest = 0;
let latestCards = 0;
let isLoadingCards = false;
/** @type {Record<string, number> | undefined} By game. */
let playing;
let stale = false;
/** @type {Record<string, number>} Counts heard while a load is under way are newer than it. */
let newerCounts = {};

/** @param {string} url */
async function fetchPage(url) {
  try {
    const response = await fetch(url);
    return response.ok ? new DOMParser().parseFromString(await response.text(), "text/html") : null;
  } catch {
    // The socket is down too, and its return loads everything again.
    return null;
  }
}

async function load() {
  clearTimeout(timer);
  [timer, stale, loadedAt, newerCounts] = [0, false, performance.now(), {}];
  const request = ++latest;
  const page = await fetchPage(`${list.dataset.source}${location.search}`);
  if (!page || request !== latest) return;
  refill(list, [...page.body.childNodes]);
  showCounts(newerCounts);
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

function showPlaying() {
  if (!playing) return;
  for (const place of cards.querySelectorAll("[data-playing]")) {
    const count = playing[place.getAttribute("data-playing") ?? ""] ?? 0;
    place.textContent = ngettext("%(count)s playing", "%(count)s playing", count);
    place.toggleAttribute("hidden", !count);
  }
}

async function loadCards() {
  const request = ++latestCards;
  isLoadingCards = true;
  const fresh = (await fetchPage(location.pathname))?.getElementById("games");
  if (request !== latestCards) return;
  isLoadingCards = false;
  if (!fresh) return;
  refill(cards, [...fresh.children]);
  showPlaying();
}

/** @param {{games: string[], new_rooms: boolean, party: boolean}} offers */
function showOffers({ games, new_rooms: allowsNewRooms, party }) {
  const shown = [...cards.querySelectorAll("[data-game]")].map((card) => card.getAttribute("data-game"));
  if (isLoadingCards || String(shown) !== String(games)) loadCards();
  show("start-party", party);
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
  onMessage(message) {
    const { counts, changed } = message;
    if (message.games) showOffers(message);
    if (message.playing) {
      ({ playing } = message);
      showPlaying();
    }
    if (changed) loadSoon();
    if (!counts) return;
    Object.assign(newerCounts, counts);
    showCounts(counts);
  },
}).open();
