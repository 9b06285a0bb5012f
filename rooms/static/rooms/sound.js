// Synthesized sounds, and the page's button #sound, which silences them in every game.

import { byId } from "./dom.js";
import { browserStorage } from "./storage.js";
import { gettext } from "./text.js";

/**
 * @typedef {object} Sound
 * @property {OscillatorType} wave
 * @property {number[]} pitches In hertz, one after another.
 * @property {number} seconds Of each pitch.
 * @property {number[]} [vibration] A phone's vibration, which muting leaves on.
 */

const SETTING = "muted";
const VOLUME = 0.2;

const button = byId("sound");
/** @type {AudioContext | undefined} */
let audio;
let muted = browserStorage.getItem(SETTING) === "yes";

/**
 * @param {Record<string, Sound>} sounds
 * @returns {(name: string) => void}
 */
export function soundPlayer(sounds) {
  return (name) => play(sounds[name]);
}

/** @param {Sound} sound */
function play({ wave, pitches, seconds, vibration }) {
  if (!audio) return;
  if (vibration) navigator.vibrate?.(vibration);
  if (muted) return;
  for (const [index, frequency] of pitches.entries()) {
    const start = audio.currentTime + index * seconds;
    const tone = new OscillatorNode(audio, { type: wave, frequency });
    const loudness = new GainNode(audio);
    loudness.gain.setValueAtTime(VOLUME, start).exponentialRampToValueAtTime(0.01, start + seconds);
    tone.connect(loudness).connect(audio.destination);
    tone.start(start);
    tone.stop(start + seconds);
  }
}

function showSetting() {
  button.textContent = muted || !audio ? gettext("Turn sound on") : gettext("Turn sound off");
}

/** Until the first tap or key, a browser allows neither sound nor vibration. */
function allowSound() {
  audio ??= new AudioContext();
  audio.resume();
  showSetting();
}

button.addEventListener("click", () => {
  muted = audio ? !muted : false;
  browserStorage.setItem(SETTING, muted ? "yes" : "no");
  allowSound();
});
for (const type of ["click", "pointerup", "keydown"]) {
  addEventListener(type, ({ target }) => target !== button && allowSound());
}
showSetting();
