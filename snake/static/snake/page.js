// A Snake room's page: ties the socket to the board, the ranking and the chat.

import { everyFrame } from "../rooms/canvas.js";
import { byId, write } from "../rooms/dom.js";
import { RoomPage } from "../rooms/room-page.js";
import { formatNumber, gettext } from "../rooms/text.js";
import { Board } from "./board.js";
import { listenForKeys, listenForSwipes } from "./input.js";
import { Prediction } from "./prediction.js";
import { showRanking } from "./ranking.js";
import { countDown, hideRespawnCard, showDeath, showMessage } from "./respawn.js";
import { showRound } from "./rounds.js";
import { play } from "./sounds.js";
import { BoardView } from "./view.js";
import { WatcherControls } from "./watcher-controls.js";

/** @import { Direction } from "./board.js" */

const NO_ROOM = "cannot create snake";
const JOINED_OR_LEFT = /^user (joined|left) your game group$/;
// If the server misses two, it puts the snake on autopilot.
const HEARTBEAT_MS = 200;
const BIG_BITE_POINTS = 3;

const canvas = byId("board", HTMLCanvasElement);
const board = new Board();
board.stepMs = Number(canvas.dataset.stepMs);
const prediction = new Prediction(board);
const watcherControls = new WatcherControls(board);
const view = new BoardView(canvas, board);

/** @type {Record<string, (payload: any) => void>} */
const playerMessages = {
  size({ width, height }) {
    board.reset(width, height);
    prediction.resetClock();
    hideRespawnCard();
  },
  objects: (objects) => board.load(objects),
  countdown(seconds) {
    board.ownId = null;
    countDown(seconds);
  },
  snake(id) {
    board.ownId = id;
    board.crash = null;
    canvas.dataset.snake = id;
    prediction.start(performance.now());
    hideRespawnCard();
    play("start");
  },
  step({ number, scores }) {
    for (const [id, score] of Object.entries(scores)) updateScore(Number(id), score);
    prediction.confirm(number, performance.now());
  },
  stall: () => prediction.resetClock(),
  beat: ([sent, position]) => prediction.onHeartbeat(sent, position, performance.now()),
  death(death) {
    board.crash = { dot: death.at, snakeId: death.snake, at: performance.now() };
    const isLow = !view.camera.isFollowing && death.at[1] > board.height / 2;
    showDeath(death, board.pointsToEat(death.snake), isLow ? "top" : "bottom");
    play("crash");
  },
  ranking(ranking) {
    showRanking(ranking, room.list, board);
    if (room.list.you === null) watcherControls.update();
  },
  round(round) {
    if (round.podium) {
      board.crash = null;
      hideRespawnCard();
    }
    showRound(round, room.list.you ?? null);
  },
  error: (text) => (text === NO_ROOM ? showMessage(gettext("Waiting for space")) : room.chat?.note(text)),
};

const room = new RoomPage(receive, { joinLog: "chat-log" });

/** @param {{type: string, payload: any, name?: string}} message */
function receive({ type, payload, name }) {
  if (type === "game") board.apply(payload);
  if (type === "player") playerMessages[payload.type]?.(payload.payload);
  // RoomPage shows chat, joins and leaves. Other broadcasts are from staff, through the REST API.
  if (type === "broadcast" && !name && !JOINED_OR_LEFT.test(payload)) room.chat?.note(payload);
}

/**
 * @param {number} id
 * @param {number} score
 */
function updateScore(id, score) {
  if (id === board.ownId) {
    play(score - (board.scores.get(id) ?? 0) >= BIG_BITE_POINTS ? "bigBite" : "bite");
    write("score", formatNumber(score));
  }
  board.scores.set(id, score);
}

/** @param {object} message */
function send(message) {
  return room.socket.send(JSON.stringify(message));
}

/** @param {Direction} direction */
function steer(direction) {
  const turn = room.socket.state === "live" && prediction.turn(direction, performance.now());
  if (turn) send({ type: "turn", ...turn });
}

setInterval(() => {
  if (room.list.you && !document.hidden) send({ type: "beat", sent: Math.round(performance.now()) });
}, HEARTBEAT_MS);

listenForKeys(canvas, steer);
listenForSwipes(canvas, steer);
everyFrame((now) => {
  prediction.update(now);
  view.draw(now);
});
