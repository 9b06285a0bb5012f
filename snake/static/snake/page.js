// A Snake room's page: ties the socket to the board, the ranking and the chat.

import { byId } from "../rooms/dom.js";
import { RoomPage } from "../rooms/room-page.js";
import { gettext } from "../rooms/text.js";
import { Board } from "./board.js";
import { listenForChatKeys } from "./chat.js";
import { countDown, endInterlude, explain, explainDeath } from "./interlude.js";
import { play } from "./noises.js";
import { Prediction } from "./prediction.js";
import { showRanking, showScore } from "./ranking.js";
import { showRound } from "./rounds.js";
import { listenForSteering } from "./steering.js";
import { BoardView } from "./view.js";
import { Watching } from "./watching.js";

const NO_ROOM = "cannot create snake";
const JOINED_OR_LEFT = /^user (joined|left) your game group$/;
// The server guards the snake of a page that misses two.
const BEAT_MS = 200;
const FEAST_POINTS = 3;

const canvas = byId("board", HTMLCanvasElement);
const board = new Board();
board.stepMs = Number(canvas.dataset.stepMs);
const prediction = new Prediction(board);
const watching = new Watching(board);
const view = new BoardView(canvas, board, gettext("You"), (now) => prediction.update(now));

/** @type {Record<string, (payload: any) => void>} */
const playerMessages = {
  size({ width, height }) {
    board.reset(width, height);
    prediction.forgetClock();
    endInterlude();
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
    endInterlude();
    play("start");
  },
  step({ number, scores }) {
    for (const [id, score] of Object.entries(scores)) noteScore(Number(id), score);
    prediction.confirm(number, performance.now());
  },
  beat: ([sent, position]) => prediction.hearBeat(sent, position, performance.now()),
  death(death) {
    board.crash = { dot: death.at, snakeId: death.snake, at: performance.now() };
    const isLow = !view.isFollowing && death.at[1] > board.height / 2;
    explainDeath(death, board.pointsToEat(death.snake), isLow ? "top" : "bottom");
    play("crash");
  },
  ranking(ranking) {
    showRanking(ranking, room.list, board);
    if (room.list.you === null) watching.update();
  },
  round(round) {
    if (round.podium) {
      board.crash = null;
      endInterlude();
    }
    showRound(round, room.list.you ?? null);
  },
  error: (text) => (text === NO_ROOM ? explain(gettext("Waiting for space")) : room.chat?.note(text)),
};

const room = new RoomPage(receive, {
  onMember({ id, name }, hasJoined) {
    room.chat?.note(hasJoined ? gettext("%(name)s joined", { name }) : gettext("%(name)s left", { name }), id);
  },
});

/** @param {{type: string, payload: any, name?: string}} message */
function receive({ type, payload, name }) {
  if (type === "game") board.apply(payload);
  if (type === "player") playerMessages[payload.type]?.(payload.payload);
  // The frame shows chat, and who comes and goes. That leaves what staff send by REST.
  if (type === "broadcast" && !name && !JOINED_OR_LEFT.test(payload)) room.chat?.note(payload);
}

/**
 * @param {number} id
 * @param {number} score
 */
function noteScore(id, score) {
  if (id === board.ownId) {
    play(score - (board.scores.get(id) ?? 0) >= FEAST_POINTS ? "feast" : "bite");
    showScore(score);
  }
  board.scores.set(id, score);
}

/** @param {object} message */
function send(message) {
  return room.socket.send(JSON.stringify(message));
}

setInterval(() => {
  if (room.list.you && !document.hidden) send({ type: "beat", sent: Math.round(performance.now()) });
}, BEAT_MS);

listenForSteering(canvas, (direction) => {
  const turn = room.socket.state === "live" && prediction.turn(direction, performance.now());
  if (turn) send({ type: "turn", ...turn });
});
listenForChatKeys(canvas);
