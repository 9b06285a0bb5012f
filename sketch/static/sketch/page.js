// Sketch's page: shows what the room sends, and passes on what the player does.

import { byId, el, onClick, show, symbol, toast } from "../rooms/dom.js";
import { RoomPage } from "../rooms/room-page.js";
import { formatNumber, gettext } from "../rooms/text.js";
import { WaitingRoom } from "../rooms/waiting-room.js";
import { announceChanges, announceClose, showAside } from "./news.js";
import { Paper } from "./paper.js";
import { Pen } from "./pen.js";
import { showResults } from "./results.js";
import { showClock, showTurn } from "./turn.js";
import "./viewport.js";

/** @import { View } from "./types.js" */

const CLOCK_MS = 200;

/** @type {View | undefined} */
let view;
let endsAt = 0;

const room = new RoomPage(receive, { query: () => `?language=${document.documentElement.lang}` });
const paper = new Paper((message) => room.socket.send(JSON.stringify(message)));
const pen = new Pen(paper);
const waitingRoom = new WaitingRoom(room.list, () => command("start"));
const guessField = byId("chat-text", HTMLInputElement);
const chatPlaceholder = guessField.placeholder;

/** @type {(type: string, fields?: object) => Promise<void>} */
function command(type, fields) {
  paper.flush();
  return room.request(JSON.stringify({ type, turn: view?.turn, ...fields })).catch((error) => toast(error.message));
}

/** @param {any} message */
function receive(message) {
  switch (message.type) {
    case "draw":
      return paper.receiveMarks(message);
    case "picture":
      paper.receivePicture(message);
      if (message.is_final && view && isDrawing(view) && view.turn === message.turn) {
        toast(gettext("Nothing more can be added to this picture."));
      }
      return;
    case "aside":
      return showAside(message);
    case "close": {
      const guess = room.outbox.requests.find(({ frame }) => frame.id === message.request);
      return announceClose(guess?.frame.text ?? "", !room.list.you);
    }
    case "view":
      return showView(message);
  }
}

/** @param {View} shown */
const isDrawing = (shown) => shown.phase === "drawing" && shown.drawer === room.list.you;

/** @param {View} next */
function showView(next) {
  const [before, { you }] = [view, room.list];
  [view, endsAt] = [next, performance.now() + next.seconds * 1000];
  const isPlaying = next.phase !== "waiting" && next.phase !== "over";
  const isGuessing = next.hint.length > 0 && Boolean(you);
  waitingRoom.show(next.phase === "waiting" ? { min: next.min_players, startsItself: next.is_for_group } : null);
  show("board", isPlaying);
  show("results", next.phase === "over");
  guessField.placeholder = isGuessing ? gettext("Your guess") : chatPlaceholder;
  paper.showTurn(next.turn);
  pen.enable(isDrawing(next));
  showTurn(next, you, (index) => command("choose", { index }));
  tick();
  showPoints(next);
  if (!before) return;
  announceChanges(before, next, you);
  if (before.phase !== next.phase || before.turn !== next.turn) moveFocus(next, isGuessing);
}

/** @param {View} shown */
function showPoints({ phase, players, drawer, gains }) {
  const isTurn = phase === "choosing" || phase === "drawing";
  const badge = (/** @type {string} */ name, /** @type {string} */ label) => {
    const element = el("span", { className: `badge ${name}`, title: label }, symbol(new URL(`icons.svg#${name}`, import.meta.url), "icon"));
    element.setAttribute("role", "img");
    element.setAttribute("aria-label", label);
    return element;
  };
  room.list.details = new Map(
    players.map(({ id, points }) => {
      const details = phase === "waiting" && !points ? [] : [el("strong", {}, formatNumber(points))];
      if (isTurn && id === drawer) details.unshift(badge("pen", gettext("Drawing")));
      else if (isTurn && id in gains) details.unshift(badge("check", gettext("Got it")));
      return [id, details];
    }),
  );
  room.list.render();
}

/**
 * Puts the keyboard where the player needs it next, unless they are in a dialog.
 * @param {View} shown
 * @param {boolean} isGuessing
 */
function moveFocus(shown, isGuessing) {
  if (document.querySelector("dialog[open]")) return;
  // Not on a choice: somebody who is still typing would pick it with Space or Enter.
  if (shown.choices.length) byId("banner").focus();
  else if (isDrawing(shown)) byId("paper").focus({ preventScroll: true });
  else if (isGuessing && matchMedia("(pointer: fine)").matches) guessField.focus();
}

function tick() {
  if (view) showClock(view, Math.max(0, endsAt - performance.now()) / 1000);
}

setInterval(tick, CLOCK_MS);
room.list.onRender(() => view?.phase === "over" && showResults(view, room.list));
onClick("give-up", () => command("giveup"));
onClick("again", () => command("start"));
// Or a tap on Send would close a phone's keyboard after every guess.
byId("chat-form").querySelector("button")?.addEventListener("mousedown", (event) => event.preventDefault());
guessField.setAttribute("autocapitalize", "none");
