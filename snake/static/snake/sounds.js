import { soundPlayer } from "../rooms/sound.js";

export const play = soundPlayer({
  start: { wave: "sine", pitches: [523, 784], seconds: 0.09 },
  bite: { wave: "sine", pitches: [740], seconds: 0.07 },
  bigBite: { wave: "triangle", pitches: [659, 880, 1175], seconds: 0.05 },
  crash: { wave: "sawtooth", pitches: [196, 147, 98], seconds: 0.12, vibration: [120] },
  tick: { wave: "square", pitches: [440], seconds: 0.04 },
  podium: { wave: "triangle", pitches: [523, 659, 784, 659, 1047], seconds: 0.13 },
});
