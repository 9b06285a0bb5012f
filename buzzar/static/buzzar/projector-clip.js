// A question's clip. It plays while the question is open and nobody is answering a buzz.

import { byId, onClick, show, write } from "../rooms/dom.js";
import { root } from "../rooms/room-page.js";
import { browserStorage, keepOverReload, readSaved } from "../rooms/storage.js";
import { gettext } from "../rooms/text.js";

/**
 * @typedef {object} ClipState
 * @property {string} url Empty without a clip.
 * @property {number} serial Of the round, since two questions may share a clip.
 * @property {boolean} shouldPlay
 * @property {number} elapsed Seconds for which it has played on other screens, if that is known.
 * @property {boolean} expectsClips
 */

const SAVED_KEY = `quiz clip ${root.dataset.uid}`;
// A screen that is less late than this plays the clip from its start.
const LATE_SECONDS = 3;

const audio = byId("clip", HTMLAudioElement);
const saved = readSaved(SAVED_KEY);
/** @type {ClipState} */
let state = { url: "", serial: -1, shouldPlay: false, elapsed: 0, expectsClips: false };
let wasClicked = false;
let isBlocked = false;

/** @param {ClipState} next */
export function updateClip(next) {
  const isNew = next.url !== state.url || next.serial !== state.serial;
  state = next;
  if (isNew && (next.url || audio.src)) load();
  sync();
}

function load() {
  if (state.url) audio.src = state.url;
  else audio.removeAttribute("src");
  audio.load();
  const late = state.elapsed > LATE_SECONDS ? state.elapsed : 0;
  if (state.url) audio.currentTime = saved?.serial === state.serial ? Number(saved.time) || 0 : late;
}

function sync() {
  // The page's frame is hidden once the room has ended.
  if (!state.url || !state.shouldPlay || root.hidden) audio.pause();
  else if (audio.paused && !audio.ended && !audio.error && !isBlocked) play();
  showState();
}

function play() {
  audio.play().catch((error) => {
    // A pause or another clip also rejects it, and a bad file sets `audio.error`.
    isBlocked = error.name === "NotAllowedError";
    showState();
  });
}

function notice() {
  const isDue = Boolean(state.url) && state.shouldPlay;
  if (isDue && audio.error) return gettext("The clip could not be played.");
  if (isDue && isBlocked) return gettext("The browser has blocked the sound. Click this screen to play the clip.");
  if (audio.muted) return isDue || state.expectsClips ? gettext("Sound is off, so clips are silent on this screen.") : "";
  return state.expectsClips && !wasClicked ? gettext("This quiz has clips. Click this screen once to allow sound.") : "";
}

function showState() {
  write("sound-notice", notice());
  show("replay", state.url && state.shouldPlay && (audio.ended || audio.error));
  root.classList.toggle("clip-plays", !audio.paused);
}

/** rooms/sound.js keeps the setting. It is read only when this tab's button may have changed it. */
function readMuted() {
  audio.muted = browserStorage.getItem("muted") === "yes";
}

/** @param {Event} event */
function allowSound({ type, target }) {
  if (type === "click" && target === byId("sound")) readMuted();
  // Safari allows sound for each element, once that has been loaded or played during a click.
  if (!wasClicked && !state.url) audio.load();
  [wasClicked, isBlocked] = [true, false];
  sync();
}

for (const type of ["click", "keyup"]) addEventListener(type, allowSound);
for (const type of ["playing", "pause", "ended", "error"]) audio.addEventListener(type, showState);
audio.addEventListener("timeupdate", () => root.hidden && audio.pause());
onClick("replay", () => audio.load());
keepOverReload(SAVED_KEY, () => ({ serial: state.serial, time: audio.currentTime }));
readMuted();
