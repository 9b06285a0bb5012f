// The quiz's noises, made on the spot, and the button that silences them.

import { byId } from "../rooms/dom.js";
import { gettext } from "../rooms/text.js";

const SETTING = "buzzar muted";
const VOLUME = 0.2;

/** @type {Record<string, {wave: OscillatorType, pitches: number[], seconds: number, shake: number[]}>} */
const NOISES = {
  buzz: { wave: "sawtooth", pitches: [196], seconds: 0.35, shake: [70] },
  open: { wave: "sine", pitches: [880], seconds: 0.12, shake: [25] },
  turn: { wave: "triangle", pitches: [659, 988], seconds: 0.14, shake: [80, 60, 80] },
  right: { wave: "triangle", pitches: [523, 659, 784, 1047], seconds: 0.11, shake: [40, 40, 120] },
  wrong: { wave: "square", pitches: [165, 123], seconds: 0.22, shake: [250] },
};

/** @type {AudioContext | undefined} */
let audio;
let muted = localStorage.getItem(SETTING) === "yes";

/** @param {string} name */
export function play(name) {
  const { wave, pitches, seconds, shake } = NOISES[name];
  // Until the first tap, a browser allows neither sound nor vibration.
  if (!audio) return;
  navigator.vibrate?.(shake);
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
  byId("sound").textContent = muted || !audio ? gettext("Turn sound on") : gettext("Turn sound off");
}

/** @param {Event} event */
function allowSound({ target }) {
  if (target === byId("sound")) {
    muted = audio ? !muted : false;
    localStorage.setItem(SETTING, muted ? "yes" : "no");
  }
  audio ??= new AudioContext();
  audio.resume();
  showSetting();
}

addEventListener("click", allowSound);
showSetting();
