import { byId, el } from "../rooms/dom.js";
import { RoomPage } from "../rooms/room-page.js";

const send = (move) => room.socket.send(JSON.stringify(move));
const cells = [...Array(9).keys()].map((cell) => el("button", { onclick: () => send(cell) }));
byId("board").append(...cells);
byId("again").onclick = () => send("again");

const room = new RoomPage(({ board, turn, winner, marks }) => {
  cells.forEach((button, cell) => {
    button.textContent = board[cell];
    button.ariaLabel = `Cell ${cell + 1}: ${board[cell].trim() || "empty"}`;
  });
  const waiting = turn === marks[room.list.you] ? `Your move, ${turn}` : `Waiting for ${turn}`;
  byId("status").textContent = turn ? waiting : winner ? `${winner} wins` : "A draw";
  byId("again").hidden = Boolean(turn);
});
