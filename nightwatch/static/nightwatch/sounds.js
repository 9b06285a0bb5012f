// Each sound only repeats what the screen shows.

import { soundPlayer } from "../rooms/sound.js";

export const play = soundPlayer({
  step: { wave: "sine", pitches: [110], seconds: 0.06 },
  heard: { wave: "triangle", pitches: [170], seconds: 0.08 },
  seen: { wave: "sawtooth", pitches: [620, 930], seconds: 0.09, vibration: [80] },
  stolen: { wave: "sine", pitches: [880, 1109, 1319, 1760], seconds: 0.09 },
  alarm: { wave: "triangle", pitches: [950, 750, 950, 750, 950, 750], seconds: 0.15, vibration: [60, 60, 60] },
  knockout: { wave: "triangle", pitches: [190, 120, 70], seconds: 0.1, vibration: [120] },
  smoke: { wave: "sawtooth", pitches: [300, 210, 150, 100, 70], seconds: 0.05 },
  count: { wave: "sine", pitches: [520], seconds: 0.15 },
  won: { wave: "triangle", pitches: [523, 659, 784, 1047], seconds: 0.16 },
  lost: { wave: "triangle", pitches: [392, 330, 262], seconds: 0.24 },
});
