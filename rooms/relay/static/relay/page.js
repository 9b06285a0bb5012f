// A relay room's page: a console that shows what players send, and sends too.

import { appendToLog, byId, el, toast } from "../rooms/dom.js";
import { RoomPage } from "../rooms/room-page.js";
import { gettext } from "../rooms/text.js";

const SHOWN_CHARACTERS = 2000;
const DATA_KEY = '"data":';

const log = byId("messages");
const input = byId("message", HTMLInputElement);
/** @type {Map<string, string>} Kept here, since the list has dropped a player by their goodbye. */
const names = new Map();

const room = new RoomPage(({ status, code, sender, data }, text) => {
  if (status === "error") toast(data.message);
  if (code === "connected" || code === "player_join") {
    for (const { id, name } of room.list.members.values()) names.set(id, name);
  }
  const name = room.nameOf(sender) || (names.get(sender) ?? "");
  if (code === "player_join") note(gettext("%(name)s joined", { name }));
  if (code === "player_leave") {
    note(gettext("%(name)s left", { name }));
    names.delete(sender);
  }
  // As it was sent: parsing and printing it again would round large numbers.
  if (code === "broadcast") show(name, text.slice(text.indexOf(DATA_KEY) + DATA_KEY.length, -1));
});

/** @param {string} text */
function note(text) {
  appendToLog(log, el("p", { className: "muted" }, text));
}

/**
 * @param {string} name
 * @param {string} json
 */
function show(name, json) {
  const shown = json.length > SHOWN_CHARACTERS ? `${json.slice(0, SHOWN_CHARACTERS)}…` : json;
  const sender = el("strong", {}, el("bdi", {}, name));
  appendToLog(log, el("p", { className: "message" }, sender, el("code", {}, shown)));
}

/** @param {string} typed */
function asJson(typed) {
  try {
    JSON.parse(typed);
    return typed;
  } catch (error) {
    // What starts like JSON was meant as JSON.
    if (/^[[{]/.test(typed)) throw error;
    return JSON.stringify(typed);
  }
}

byId("message-form").addEventListener("submit", (event) => {
  event.preventDefault();
  if (!input.value.trim()) return;
  try {
    const json = asJson(input.value.trim());
    if (!room.socket.send(json)) return toast(gettext("Not sent: there is no connection."));
    show(gettext("You"), json);
    input.value = "";
  } catch (error) {
    toast(gettext("That is not valid JSON. %(reason)s", { reason: String(error) }));
  }
});
