// A Snake room's page: ties the socket to the board, the ranking and the chat.

import { byId, el } from "../rooms/dom.js";
import { hueOf } from "../rooms/members.js";
import { RoomPage } from "../rooms/room-page.js";
import { gettext } from "../rooms/text.js";
import { Board } from "./board.js";
import { listenForChat, showChat, showNote } from "./chat.js";
import { countDown, endInterlude, explain, explainDeath } from "./interlude.js";
import { listenForSteering } from "./steering.js";
import { BoardView } from "./view.js";

const NO_ROOM = "cannot create snake";

const canvas = byId("board", HTMLCanvasElement);
const board = new Board();
board.stepMs = Number(canvas.dataset.stepMs);
new BoardView(canvas, board, gettext("You"));

/** @type {Record<string, (payload: any) => void>} */
const playerMessages = {
  size({ width, height }) {
    board.reset(width, height);
    explain(gettext("Get ready"));
  },
  objects: (objects) => board.load(objects),
  countdown(seconds) {
    board.ownId = null;
    countDown(seconds);
  },
  snake(id) {
    board.ownId = id;
    canvas.dataset.snake = id;
    endInterlude();
  },
  death: explainDeath,
  ranking: showRanking,
  error: (text) => (text === NO_ROOM ? explain(gettext("Waiting for space")) : showNote(text)),
};

const room = new RoomPage((message) => {
  const { type, payload } = message;
  if (type === "game") board.apply(payload);
  if (type === "player") playerMessages[payload.type]?.(payload.payload);
  if (type === "broadcast") showChat(message);
});

/** @param {{member: string, snake: number | null, score: number, best: number}[]} ranking */
function showRanking(ranking) {
  board.names.clear();
  room.list.details.clear();
  for (const { member, snake, score, best } of ranking) {
    const hue = hueOf(room.list.members.get(member));
    if (snake) board.names.set(snake, { name: room.nameOf(member), hue });
    if (member === room.list.you) byId("score").textContent = String(score);
    const record = best > score && el("small", {}, gettext("best %(best)s", { best }), " ");
    room.list.details.set(member, [record || "", el("strong", {}, String(score))]);
  }
  room.list.render();
}

/**
 * @param {string} type
 * @param {string} payload
 */
function send(type, payload) {
  return room.socket.send(JSON.stringify({ type, payload }));
}

listenForSteering(canvas, (direction) => send("snake", direction));
listenForChat((text) => send("broadcast", text), canvas);
