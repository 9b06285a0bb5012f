import { Gamesite } from "./gamesite.js";

/** @import { Deck } from "./gamesite.js" */
/** @typedef {{order: string[], isOver: boolean}} State `order` has the ids of those who were dealt in. */
/** @typedef {{rank: number, suit: string}} Card */

const RANKS = ["7", "8", "9", "10", "J", "Q", "K", "A"];
const CARDS = ["♠", "♥", "♣", "♦"].flatMap((suit) => RANKS.map((_, rank) => ({ rank, suit })));

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} tag @param {string} textContent */
function element(tag, textContent, className = "") {
  return Object.assign(document.createElement(tag), { textContent, className });
}

/** @type {Gamesite<State>} */
const site = new Gamesite({ game: "Five Tricks", version: "1.0", url: "http://127.0.0.1:8080" });
const room = await site.quickJoin({ limit: 4 }).catch((error) => {
  byId("status").textContent = error.message;
  throw error;
});
/** @type {Deck<Card>} */
const deck = room.deck("main");

/** The table keeps every card that was played, so each browser works out the match by itself. */
function readTable() {
  const { order = [] } = room.state;
  const tricks = Object.fromEntries(order.map((id) => [id, 0]));
  let [turn, trick] = [order[0], deck.table.slice(0, 0)];
  for (const move of deck.table) {
    if (move.playerId !== turn) continue;
    trick = trick.length === order.length ? [move] : [...trick, move];
    turn = order[(order.indexOf(turn) + 1) % order.length];
    if (trick.length < order.length) continue;
    const best = trick.reduce((a, b) => (b.card.suit === a.card.suit && b.card.rank > a.card.rank ? b : a));
    turn = String(best.playerId);
    tricks[turn] += 1;
  }
  return { tricks, turn, trick, suit: trick.length < order.length ? trick[0]?.card.suit : undefined };
}

// The host deals and reports the result. It sees no more cards than anybody else.

async function runRules() {
  const { tricks, turn } = readTable();
  const next = room.player(turn);
  if (!room.state.order && room.players.length > 1) {
    const players = room.players;
    await Promise.all([deck.create(CARDS), deck.deal(5, players)]);
    await room.setState({ order: players.map(({ id }) => id), isOver: false }, { asHost: true });
  } else if (room.state.order && !room.state.isOver && !(next && deck.handSize(next))) {
    await Promise.all([room.setState({ isOver: true }, { asHost: true }), room.finish(tricks)]);
  }
}

let isBusy = false;
/** @param {() => Promise<unknown>} action Skipped while another is under way. */
async function act(action) {
  if (isBusy) return;
  isBusy = true;
  await action().catch(console.warn);
  isBusy = false;
}

// Drawing

/** @param {string | null} id */
const nameOf = (id) => (id === room.me.id ? "You" : (room.player(String(id))?.name ?? "(left)"));

/** @param {string} tag @param {Card} card */
function face(tag, { rank, suit }) {
  // U+FE0E keeps a phone from drawing the suit as an emoji.
  return element(tag, `${RANKS[rank]}${suit}\ufe0e`, "♥♦".includes(suit) ? "card red" : "card");
}

function status() {
  const { tricks, turn } = readTable();
  const winners = Object.keys(tricks).filter((id) => tricks[id] === Math.max(...Object.values(tricks)));
  if (room.status !== "connected") return room.status === "closed" ? "You have left the room." : "Reconnecting…";
  if (!room.state.order) return room.players.length > 1 ? "Dealing…" : "Waiting for another player…";
  if (room.state.isOver) return `Most tricks: ${winners.map(nameOf).join(", ")}`;
  if (!(room.me.id in tricks)) return "You play in the next match.";
  return turn === room.me.id ? "Your turn" : `${nameOf(turn)} is choosing…`;
}

function draw() {
  const { tricks, turn, trick, suit } = readTable();
  const isOn = Boolean(room.state.order) && !room.state.isOver;
  const mustFollow = deck.hand.some((card) => card.suit === suit);
  const focused = [...byId("hand").children].findIndex((each) => each === document.activeElement);
  const buttons = (isOn ? deck.hand : []).map((card) => {
    const button = face("button", card);
    const isAllowed = turn === room.me.id && (!mustFollow || card.suit === suit);
    button.setAttribute("aria-disabled", String(!isAllowed));
    // The second click of a double click would play the card that has moved into this place.
    button.onclick = (event) => isAllowed && event.detail < 2 && act(() => deck.play(card));
    return button;
  });
  const played = trick.map(({ card, playerId }) => {
    const item = element("li", nameOf(playerId));
    item.prepend(face("span", card));
    return item;
  });
  const scores = Object.entries(tricks).map(([id, won]) =>
    element("li", `${nameOf(id)}: ${won}`, isOn && id === turn ? "turn" : ""),
  );
  byId("players").replaceChildren(...scores);
  byId("trick").replaceChildren(...played);
  byId("hand").replaceChildren(...buttons);
  byId("again").hidden = !room.state.isOver;
  byId("status").textContent = status();
  if (focused >= 0) buttons[Math.min(focused, buttons.length - 1)]?.focus();
}

byId("again").onclick = () => room.setState({ order: null, isOver: false }, { if: { isOver: true } });
room.on("change", draw);
setInterval(() => room.isHost && !isBusy && act(runRules), 200);
