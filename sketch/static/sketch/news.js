// Tells what has happened, in the chat and by sound.

import { appendToLog, byId, el } from "../rooms/dom.js";
import { soundPlayer } from "../rooms/sound.js";
import { gettext } from "../rooms/text.js";
import { nameIn } from "./names.js";

/** @import { View } from "./types.js" */

const play = soundPlayer({
  turn: { wave: "triangle", pitches: [523, 784], seconds: 0.14, vibration: [120] },
  right: { wave: "triangle", pitches: [659, 784, 1047], seconds: 0.1, vibration: [40] },
  other: { wave: "sine", pitches: [880], seconds: 0.12 },
  over: { wave: "triangle", pitches: [523, 659, 784, 1047], seconds: 0.16 },
});

/** @type {(className: string, text: string, memberId?: string) => void} */
function note(className, text, memberId) {
  appendToLog(byId("chat-log"), el("p", { className }, text), memberId);
}

/**
 * @param {View} before
 * @param {View} view
 * @param {string | null | undefined} you
 */
export function announceChanges(before, view, you) {
  const isSameTurn = before.turn === view.turn;
  for (const id of Object.keys(view.gains)) {
    if (id === view.drawer || (isSameTurn && id in before.gains)) continue;
    const points = view.gains[id];
    const text = id === you ? gettext("You got it! +%(points)s", { points }) : gettext("%(name)s got it!", { name: nameIn(view, id) });
    note("right", text, id);
    play(id === you ? "right" : "other");
  }
  if (isSameTurn && before.phase === view.phase) return;
  if (view.choices.length) play("turn");
  if (view.phase === "reveal") note("muted", gettext("The word was “%(word)s”.", { word: view.word }));
  if (view.phase === "over") play("over");
}

/** @type {(guess: string, isWatching: boolean) => void} */
export function announceClose(guess, isWatching) {
  note("close", isWatching ? gettext("That could give the word away, so it was not sent.") : gettext("“%(guess)s” is close!", { guess }));
}

/** @param {{id: string, name: string, text: string}} aside */
export function showAside({ id, name, text }) {
  const tag = el("span", { className: "tag" }, gettext("hidden from guessers"));
  const line = el("p", { className: "aside" }, el("strong", {}, el("bdi", {}, name)), " ", el("bdi", {}, text), " ", tag);
  appendToLog(byId("chat-log"), line, id);
}
