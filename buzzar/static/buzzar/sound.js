// The quiz's sounds.

import { soundPlayer } from "../rooms/sound.js";

export const play = soundPlayer({
  buzz: { wave: "sawtooth", pitches: [196], seconds: 0.35, vibration: [70] },
  open: { wave: "sine", pitches: [880], seconds: 0.12, vibration: [25] },
  turn: { wave: "triangle", pitches: [659, 988], seconds: 0.14, vibration: [80, 60, 80] },
  right: { wave: "triangle", pitches: [523, 659, 784, 1047], seconds: 0.11, vibration: [40, 40, 120] },
  wrong: { wave: "square", pitches: [165, 123], seconds: 0.22, vibration: [250] },
});
