// Keeps the page of a party's game connected to the party, and takes it back when the game is over.

import { Chat } from "../rooms/chat.js";
import { byId, eraseLines, onClick, refill, show, toast } from "../rooms/dom.js";
import { GamesiteError } from "../rooms/errors.js";
import { post } from "../rooms/http.js";
import { MemberList } from "../rooms/members.js";
import { envelopeOptions, PageOutbox } from "../rooms/page-socket.js";
import { ReconnectingSocket } from "../rooms/reconnecting-socket.js";
import { gettext } from "../rooms/text.js";
import { Countdown } from "./countdown.js";
import { standingRows } from "./standings.js";
import { destination } from "./view.js";

const dialog = byId("party-dialog", HTMLDialogElement);
const { url = "", socket: path = "", room: roomId } = dialog.dataset;
// Never rendered, since the page's own lists are the game's.
const list = new MemberList(false);
const countdown = new Countdown(byId("party-return"));
const outbox = new PageOutbox((text) => socket.send(text));
const chat = new Chat((text) => outbox.request(text, true), "party-");
/** @type {import("./view.js").Party | undefined} */
let party;
let token = "";

const socket = new ReconnectingSocket({
  ...envelopeOptions(path, { key }),
  onMessage: receive,
  onError({ code }) {
    outbox.pause();
    if (socket.state !== "closed") return;
    show("party-button", false);
    token = "";
    if (code === "unknown_seat") socket.open();
  },
});
socket.open();

async function key() {
  token ||= (await post(`${url}party/seat`))?.token ?? "";
  // A moderator may watch the game without being at the party.
  if (!token) throw new GamesiteError("watching", "");
  return token;
}

/** @param {any} message */
function receive(message) {
  outbox.receive(message);
  if (message.type === "party") follow((party = message));
  else if (message.site === "seated") list.members.set(message.member.id, message.member);
  else if (message.site === "erased") eraseLines(message.id);
  else if (message.site === "welcome") {
    list.reset(message);
    chat.replace(message);
  } else if (message.site === "chat") {
    chat.show(message);
    show("party-unread", !dialog.open);
  }
  if (party) refill(byId("party-standings"), standingRows(party, list));
}

/** @param {import("./view.js").Party} view */
function follow(view) {
  const room = destination(view, list.you ?? "")?.room;
  if (String(room?.id) !== roomId) return location.replace(url);
  show("party-button", true);
  show("party-end-game", view.leader === list.you);
  countdown.show(room?.closes_in, (seconds) => gettext("Party in %(seconds)s s", { seconds }));
}

/** @param {string} type */
function send(type) {
  outbox.request(JSON.stringify({ type, game: party?.current?.id })).catch((error) => toast(error.message));
}

byId("connection").after(byId("party-button"));
byId("party-button").addEventListener("click", () => show("party-unread", false));
onClick("party-step-out", () => send("stepout"));
onClick("party-end-game", () => send("endgame"));
