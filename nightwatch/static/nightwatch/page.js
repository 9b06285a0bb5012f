// A Nightwatch room's page: ties the socket to the table, the match and the controls.

import { everyFrame } from "../rooms/canvas.js";
import { byId, closeDialogs, comesFrom, toast, write } from "../rooms/dom.js";
import { RoomPage } from "../rooms/room-page.js";
import { gettext } from "../rooms/text.js";
import { TickClock } from "./clock.js";
import { Controls, DIRECTION_KEYS, isGameKey } from "./controls.js";
import { showMessage, onPress } from "./hud.js";
import { distance } from "./level.js";
import { Match } from "./match.js";
import { showPreview } from "./preview.js";
import { play } from "./sounds.js";
import { TablePanel } from "./table.js";

const PING_MS = 1000;
// The last frame of a match stays in view this long.
const RESULT_DELAY_MS = 1400;
const [NOT_LOADED, REFUSED] = [135, 139];

const [arena, board] = [byId("arena"), byId("board", HTMLCanvasElement)];
const clock = new TickClock();
const controls = new Controls(
  () => Boolean(match?.isSteerable),
  () => match?.steer(),
);
/** @type {Match | null} */
let match = null;
let shownLevel = "";

/** @type {Record<string, (body: any) => void>} */
const messages = {
  N_Table(table) {
    panel.show(table);
    if (!table.Playing && match && match.phase !== "Over") finish(match, table.Result?.Winner);
    if (!match && table.Level !== shownLevel) {
      shownLevel = table.Level;
      showPreview(byId("backdrop", HTMLCanvasElement), table.Level);
    }
    const opponent = table.Seats[panel.role === "Thief" ? "Guard" : "Thief"];
    if (match && table.Playing && room.list.members.get(opponent)?.connected === false) {
      showMessage(gettext("Your opponent’s connection has dropped."));
    }
  },
  N_Setup(setup) {
    const unsent = match?.placing?.message; // After a reconnection.
    match?.end();
    match = new Match(setup, { send, clock, controls }, unsent);
    closeDialogs();
    showPhase();
    board.focus({ preventScroll: true });
  },
  N_Phase(phase) {
    match?.enter(phase);
    showPhase();
  },
  N_Draft: (draft) => match?.restoreDraft(draft),
  N_Force: () => match?.submitPosts(),
  N_Init: (init) => match?.verify(init),
  N_State: (state) => match?.onState(state),
  N_Pong: (sentAt) => clock.addRoundTrip(sentAt, performance.now()),
  N_Error({ Code }) {
    if (Code === NOT_LOADED) toast(gettext("The match is off, because the level could not be loaded."));
    if (Code === REFUSED) match?.onKnockoutMissed(); // A knockout is the only claim that this page makes.
  },
};

const room = new RoomPage(receive, {
  // A choice would be lost. The table that comes with the next connection enables them again.
  onState: (state) => state === "live" || (byId("choices", HTMLFieldSetElement).disabled = true),
  onError: () => write("last-result", panel.describeLastMatch()),
});
const panel = new TablePanel(room, (choice) => send("N_Table", choice));

/** @param {object} message */
function receive(message) {
  for (const [name, body] of Object.entries(message)) messages[name]?.(body);
}

/**
 * @param {string} name
 * @param {unknown} body
 */
function send(name, body) {
  room.socket.send(JSON.stringify({ [name]: body }));
}

function showPhase() {
  arena.dataset.phase = match?.phase ?? "Table";
  arena.dataset.role = match?.role ?? "";
  document.body.classList.toggle("in-match", Boolean(match));
}

/**
 * @param {Match} ended
 * @param {string | null} [winner]
 */
function finish(ended, winner) {
  ended.end();
  showPhase();
  if (winner && ended.role) play(winner === ended.role ? "won" : "lost");
  const backToTable = () => {
    if (match !== ended) return;
    match = null;
    showPhase();
    if (panel.table) messages.N_Table(panel.table);
    byId("result-heading").focus({ preventScroll: true });
  };
  setTimeout(backToTable, ended.heist ? RESULT_DELAY_MS : 0);
}

addEventListener("keydown", (event) => {
  const { code, repeat } = event;
  const pressesButton = comesFrom(event, "button, a") && ["Space", "Enter"].includes(code);
  if (!match || !isGameKey(event) || pressesButton) return;
  const { placing, role } = match;
  if (code === "Space" || (placing && code in DIRECTION_KEYS)) event.preventDefault();
  if (placing && code in DIRECTION_KEYS) placing.nudge(DIRECTION_KEYS[code]);
  if (repeat) return;
  if (/^(Digit|Numpad)[1-9]$/.test(code)) match.select(Number(code.at(-1)) - 1);
  if (code === "Enter" && placing) match.submitPosts();
  if (code === "KeyE" && role === "Thief") match.throwSmoke();
  if (code !== "Space") return;
  if (placing) placing.turn();
  else if (role === "Thief") match.knockOut();
  else match.selectNext();
});

board.addEventListener("pointerdown", (event) => {
  if (!match?.view) return;
  const point = match.view.pointAt(event);
  if (match.placing) {
    board.setPointerCapture(event.pointerId);
    if (!match.placing.press(point)) showMessage(gettext("Guards start on open floor, outside the stripes."));
    return;
  }
  const { Guards = [] } = match.heist?.state ?? {};
  const touched = Guards.find((guard) => distance(guard, point) < point.tolerance);
  if (touched) match.select(touched.Number);
});
board.addEventListener("pointermove", (event) => {
  if (match?.view) match.placing?.drag(match.view.pointAt(event));
});
board.addEventListener("lostpointercapture", () => match?.placing?.release());

onPress(byId("knockout"), () => match?.knockOut());
onPress(byId("smoke"), () => match?.throwSmoke());
onPress(byId("turn"), () => match?.placing?.turn());
byId("placed").addEventListener("click", () => match?.submitPosts());

setInterval(() => match && send("N_Ping", performance.now()), PING_MS);
everyFrame((now) => match?.draw(now));

if (location.hash === "#invite") {
  history.replaceState(null, "", location.pathname);
  byId("invite", HTMLDialogElement).showModal();
}
