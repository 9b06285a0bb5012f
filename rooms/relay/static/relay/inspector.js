// Watches a room through the library, and shows all that it tells.

import { showConnection } from "../rooms/page-socket.js";
import { appendToLog, byId, el, keyed, onSubmit, refill, write } from "../rooms/dom.js";
import { gettext, ngettext, truncate } from "../rooms/text.js";
import { Gamesite } from "./gamesite.js";

/** @import { GamesiteError, Listing, Player, Room } from "./gamesite.js" */

const LINE_CHARACTERS = 500;
const STATE_CHARACTERS = 20_000;
const DRAW_MS = 100;
const EVENTS = /** @type {const} */ ([
  "join", "drop", "return", "leave", "host", "message", "chat", "state", "playerState", "gap", "notice",
  "deck", "dice", "finish",
]);

const site = new Gamesite({ game: "" });
const input = (/** @type {string} */ id) => byId(id, HTMLInputElement);
/** @type {Room | undefined} */
let current;
let attempts = 0;

/** @param {string} name */
async function inspect(name) {
  const attempt = ++attempts;
  current?.leave();
  current = undefined;
  input("code").value = name;
  byId("inspection").hidden = byId("problem").hidden = true;
  showConnection("connecting");
  try {
    const room = await site.join(name, { watch: true, password: input("password").value });
    if (attempt === attempts) follow(room);
    else room.leave();
  } catch (error) {
    if (attempt !== attempts) return;
    showConnection("closed");
    showProblem(error);
  }
}

/** @param {unknown} problem */
function showProblem(problem) {
  const { code, message } = /** @type {GamesiteError} */ (problem);
  byId("problem").hidden = false;
  byId("problem").textContent = message;
  if (code !== "password_needed") return;
  byId("password-field").hidden = false;
  input("password").focus();
}

/** @param {Room} room */
function follow(room) {
  current = room;
  byId("events").replaceChildren();
  byId("inspection").hidden = false;
  let timer = 0;
  room.on("change", () => {
    timer ||= setTimeout(() => {
      timer = 0;
      if (room === current) draw(room);
    }, DRAW_MS);
  });
  room.on("close", (error) => error && showProblem(error));
  for (const name of EVENTS) {
    room.on(name, (...args) => {
      const isWanted = input("show-state").checked || !/state/i.test(name);
      if (room === current && isWanted) log(name, args, room.me);
    });
  }
}

/**
 * @param {string} name
 * @param {unknown[]} args
 * @param {Player} anyPlayer
 */
function log(name, args, anyPlayer) {
  const parts = args.flatMap((each) => {
    const isPlayer = each instanceof anyPlayer.constructor;
    const text = isPlayer ? /** @type {Player} */ (each).name : describe(each, anyPlayer);
    return [" ", el("bdi", {}, truncate(text, LINE_CHARACTERS))];
  });
  const time = el("span", { className: "muted" }, new Date().toTimeString().slice(0, 9));
  appendToLog(byId("events"), el("p", {}, time, el("strong", {}, name), ...parts));
}

/**
 * @param {unknown} value
 * @param {Player} anyPlayer
 */
function describe(value, anyPlayer) {
  if (value instanceof ArrayBuffer || ArrayBuffer.isView(value)) {
    const kind = value.constructor.name;
    return ngettext("%(kind)s, %(count)s byte", "%(kind)s, %(count)s bytes", value.byteLength, { kind });
  }
  const isPlayer = (/** @type {unknown} */ each) => each instanceof anyPlayer.constructor;
  return JSON.stringify(value ?? null, (_, each) => (isPlayer(each) ? each.name : each));
}

/** @param {Room} room */
function draw(room) {
  showConnection(room.status === "connected" ? "live" : room.status);
  const facts = [
    room.name !== room.game && `${room.game} ${room.version}`.trim(),
    room.code,
    seats(room.players.length, room.limit),
    room.locked && gettext("Locked"),
  ].flatMap((fact) => (fact ? [" · ", el("bdi", {}, fact)] : []));
  refill(byId("summary"), [el("span", {}, el("strong", {}, el("bdi", {}, room.name)), ...facts)]);
  refill(byId("players"), room.players.map((player) => keyed(player.id, playerRow(player, room))));
  write("state", truncate(JSON.stringify(room.state, null, 2), STATE_CHARACTERS));
}

/**
 * @param {Player} player
 * @param {Room} room
 */
function playerRow(player, room) {
  const tags = [
    player === room.host && gettext("host"),
    !player.connected && gettext("away"),
    player.plain && gettext("plain client"),
  ].map((text) => text && el("span", { className: "tag" }, text));
  const name = el("strong", { title: player.id }, el("bdi", {}, player.name));
  const state = el("code", {}, truncate(JSON.stringify(player.state), LINE_CHARACTERS));
  return el("li", {}, el("div", { className: "row wraps" }, name, ...tags), state);
}

/**
 * @param {number} count
 * @param {number} limit
 */
function seats(count, limit) {
  return limit ? `${count}/${limit}` : String(count);
}

/** @param {Listing} room */
function roomButton({ id, name, players, limit }) {
  const onclick = () => inspect(id);
  const label = el("bdi", { className: "truncated" }, name);
  const properties = { type: /** @type {const} */ ("button"), className: "button small", onclick };
  return el("button", properties, label, ` ${seats(players, limit)}`);
}

onSubmit("by-code", () => inspect(input("code").value));
onSubmit("by-game", async () => {
  byId("problem").hidden = true;
  const game = new Gamesite({ game: input("game").value, version: input("version").value });
  try {
    const buttons = (await game.list()).map(roomButton);
    const none = gettext("No public room of that game and version. Is the game open?");
    byId("found").replaceChildren(...(buttons.length ? buttons : [none]));
  } catch (error) {
    showProblem(error);
  }
});

const followLink = () => site.invitation && inspect(site.invitation);
addEventListener("hashchange", followLink);
followLink();

const snippet = `<!doctype html>\n<meta charset="utf-8">\n${byId("snippet").textContent}\n`;
byId("save-snippet", HTMLAnchorElement).href = `data:text/html,${encodeURIComponent(snippet)}`;
