// A relay room's page: a console that shows what players send, and sends too.

import { appendToLog, byId, el, toast } from "../rooms/dom.js";
import { sendOnSubmit } from "../rooms/message-field.js";
import { RoomPage } from "../rooms/room-page.js";
import { gettext, truncate } from "../rooms/text.js";

const SHOWN_CHARACTERS = 2000;
const DATA_KEY = '"data":';

const log = byId("messages");

const room = new RoomPage(receive, { joinLog: "messages" });

/** @type {(message: any, text: string) => void} */
function receive({ status, code, sender, data }, text) {
  if (status === "error") toast(data.message);
  // As it was sent: parsing and printing it again would round large numbers.
  if (code === "broadcast") show(room.nameOf(sender), text.slice(text.indexOf(DATA_KEY) + DATA_KEY.length, -1), sender);
}

/**
 * @param {string} name
 * @param {string} json
 * @param {string} [memberId]
 */
function show(name, json, memberId) {
  const sender = el("strong", {}, el("bdi", {}, name));
  appendToLog(log, el("p", { className: "message" }, sender, el("code", {}, truncate(json, SHOWN_CHARACTERS))), memberId);
}

/** @param {string} typed */
function asJson(typed) {
  try {
    JSON.parse(typed);
    return typed;
  } catch (error) {
    // Only what starts like JSON was meant as JSON.
    if (!/^[[{]/.test(typed)) return JSON.stringify(typed);
    const { message } = /** @type {Error} */ (error);
    throw new SyntaxError(gettext("That is not valid JSON. %(message)s", { message }));
  }
}

sendOnSubmit("message-form", "message", async (typed) => {
  const json = asJson(typed);
  await room.request(json);
  show(gettext("You"), json, room.list.you ?? undefined);
});
