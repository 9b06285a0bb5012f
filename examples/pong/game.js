import { Gamesite } from "./gamesite.js";

/** @typedef {{points: Record<string, number>, serveAt: number, isOver: boolean}} State */
/** @typedef {{x: number, y: number, dx: number, dy: number, serve: string}} Ball */

const WINNING_POINTS = 5;
const [WIDTH, HEIGHT, PADDLE, PADDLE_LINE, RADIUS] = [100, 120, 22, 9, 2];

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const clamp = (/** @type {number} */ x, margin = 0) => Math.min(WIDTH - margin, Math.max(margin, x));
/** @param {string} id @param {string} text */
const show = (id, text) => byId(id).textContent === text || (byId(id).textContent = text);

/** @type {Gamesite<State, {}, never, {}, {x: number}, Ball>} */
const site = new Gamesite({ game: "Pong", version: "1.0", url: "http://127.0.0.1:8080" });
const room = await site.quickJoin({ limit: 2 }).catch((error) => {
  show("status", error.message);
  throw error;
});
// The player at y = 0, and the player at y = HEIGHT. Every browser sorts them in the same way.
const sides = () => [...room.players].sort((a, b) => (a.id < b.id ? -1 : 1));

// The rules. They keep nothing in variables, so a new host continues in the middle of a rally.

/** @param {Partial<State>} changes */
const update = (changes) => room.setState(changes, { asHost: true });

/** @param {number} seconds Since the last frame. */
function runRules(seconds) {
  const { points = {}, serveAt = 0, isOver } = room.state;
  const players = sides();
  if (players.length === 2 && players.some(({ id }) => !(id in points))) {
    update({ points: { [players[0].id]: 0, [players[1].id]: 0 }, serveAt: room.now() + 2000, isOver: false });
  } else if (isOver || !room.state.points) {
    return;
  } else if (players.length < 2 || Math.max(...Object.values(points)) >= WINNING_POINTS) {
    update({ isOver: true });
    room.finish(points);
  } else if (room.live?.serve !== String(serveAt)) {
    // Since `serve` is a string that changes, smooth() jumps to the new ball.
    const dx = (20 + Math.random() * 15) * (Math.random() < 0.5 ? -1 : 1);
    const dy = Object.values(points).reduce((a, b) => a + b) % 2 ? 55 : -55;
    room.setLive({ x: WIDTH / 2, y: HEIGHT / 2, dx, dy, serve: String(serveAt) });
  } else if (room.now() > serveAt && players.every((player) => player.connected)) {
    const ball = move(room.live, players.map((player) => player.live?.x ?? WIDTH / 2), seconds);
    room.setLive(ball);
    if (ball.y >= 0 && ball.y <= HEIGHT) return;
    const scorer = players[ball.y < 0 ? 1 : 0].id;
    update({ points: { ...points, [scorer]: points[scorer] + 1 }, serveAt: room.now() + 1000 });
  }
}

/** @param {Ball} ball @param {number[]} paddles @param {number} seconds */
function move({ x, y, dx, dy, serve }, paddles, seconds) {
  const [line, paddle] = dy < 0 ? [PADDLE_LINE, paddles[0]] : [HEIGHT - PADDLE_LINE, paddles[1]];
  const next = { x: clamp(x + dx * seconds, RADIUS), y: y + dy * seconds, dx, dy, serve };
  if (next.x !== x + dx * seconds) next.dx = -dx;
  const isHit = (y - line) * (next.y - line) <= 0 && Math.abs(next.x - paddle) < PADDLE / 2 + RADIUS;
  return isHit ? { ...next, y, dx: (next.x - paddle) * 5, dy: -dy * 1.06 } : next;
}

// Input and drawing. Each player sees their own paddle at the bottom.

let paddleX = room.me.live?.x ?? WIDTH / 2;
const keys = new Set();
addEventListener("keydown", (event) => keys.add(event.code));
addEventListener("keyup", (event) => keys.delete(event.code));
addEventListener("blur", () => keys.clear());
onpointerdown = onpointermove = (event) => {
  const court = /** @type {Element} */ (document.querySelector("rect")).getBoundingClientRect();
  paddleX = ((event.clientX - court.left) / court.width) * WIDTH;
};
byId("again").onclick = () => {
  // With `if`, two players who press at once start one match.
  room.setState({ points: null, isOver: false }, { if: { isOver: true } });
  byId("court").focus();
};

function status() {
  const { points = {}, isOver } = room.state;
  if (room.status !== "connected") return room.status === "closed" ? "You have left the room." : "Reconnecting…";
  if (room.players.length < 2) return isOver ? "Your opponent has left." : "Waiting for an opponent…";
  if (isOver) return points[room.me.id] >= WINNING_POINTS ? "You win!" : "You lose.";
  if (room.players.some((player) => !player.connected)) return "Waiting for your opponent to reconnect…";
  return `Drag, or press ← and →. First to ${WINNING_POINTS}.`;
}

function draw() {
  const { points = {}, isOver } = room.state;
  const opponent = room.players.find((player) => player !== room.me);
  const ball = (!isOver && room.smooth()) || { x: WIDTH / 2, y: HEIGHT / 2 };
  byId("ball").setAttribute("cx", String(ball.x));
  byId("ball").setAttribute("cy", String(sides()[0] === room.me ? HEIGHT - ball.y : ball.y));
  byId("my-paddle").setAttribute("x", String(paddleX - PADDLE / 2));
  byId("their-paddle").setAttribute("x", String((opponent?.smooth()?.x ?? WIDTH / 2) - PADDLE / 2));
  byId("again").hidden = !isOver || !opponent;
  show("my-score", `You: ${points[room.me.id] ?? 0}`);
  show("their-score", opponent ? `${opponent.name}: ${points[opponent.id] ?? 0}` : "");
  show("status", status());
}

let lastFrame = performance.now();
function frame() {
  const seconds = Math.min(0.05, (performance.now() - lastFrame) / 1000);
  lastFrame = performance.now();
  const direction = Number(keys.has("ArrowRight")) - Number(keys.has("ArrowLeft"));
  paddleX = clamp(paddleX + direction * 110 * seconds, PADDLE / 2);
  if (room.status === "connected") room.me.setLive({ x: paddleX });
  if (room.isHost) runRules(seconds);
  draw();
  requestAnimationFrame(frame);
}
byId("court").focus();
frame();
