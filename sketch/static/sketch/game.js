// Sketch: one player draws, and the others guess. This file is all of its networking.
//
// The room's state holds the round and the points, and only the host writes it.
// The drawer's own state holds the drawing. Guesses are chat.
// The word stays in the drawer's browser: even the host is only a guesser.

import { joinFromPage } from "../relay/library/page.js";
import { byId } from "../rooms/dom.js";
import { Paper } from "./paper.js";
import { hintFor, isRight, nextState } from "./rules.js";
import * as view from "./view.js";
import { secretWord } from "./words.js";

const TICK_MS = 250;

// 1. Join. This page is in its room already. A game of your own would call site.quickJoin().
const { room, page } = await joinFromPage();

const round = () => room.state.round;
const drawer = () => room.player(round()?.drawer);
const word = () => secretWord(`${room.id} ${round().number}`);
const isMyTurn = () => drawer() === room.me && round().phase === "drawing";
const isDrawing = () => isMyTurn() && room.me.state.result?.round !== round().number;

// 2. The host runs the rules. It keeps nothing in variables, so any player can take over.
function host() {
  if (!room.isHost) return;
  const changes = nextState(room.state, room.players, room.now());
  if (changes) room.setState(changes);
}

// 3. The drawer starts on clean paper, and judges the guesses.
function draw() {
  if (!isDrawing()) return;
  if (room.me.state.round !== round().number) {
    const erased = Object.fromEntries(Object.keys(room.me.state).map((key) => [key, null]));
    room.me.setState({ ...erased, round: round().number, hint: hintFor(word()) });
  }
  if (room.now() > round().ends) finish(null);
}

/**
 * The result is state and not a message, so that it is not lost if the host leaves.
 * @param {string | null} winner
 */
function finish(winner) {
  if (isDrawing()) room.me.setState({ result: { round: round().number, word: word(), winner } });
}

// 4. Each line has a key of its own, so only the one that grows is sent again.
const paper = new Paper((changes) => room.me.setState(changes));

// 5. Chat passes the site's word list and mutes, and its sender cannot be forged.
room.on("chat", (text, sender) => {
  if (isDrawing() && sender !== room.me && isRight(text, word())) finish(sender.id);
});
byId("give-up").addEventListener("click", () => finish(null));

// 6. The page shows the state, whether it came live, with a late join or after a lost connection.
function show() {
  const drawn = drawer()?.state ?? {};
  const current = drawn.round === round()?.number ? drawn : {};
  paper.show(current, isDrawing() && current === drawn);
  view.show(room, isDrawing() ? { word: word() } : { hint: current.hint });
}

room.on("change", show);
room.on("change", () => view.showPoints(room, page.list));
room.on("gap", view.showGap);

// Writing happens on a timer. A refusal is a change too, so writing on `change` could loop.
setInterval(() => {
  host();
  draw();
  show();
}, TICK_MS);
