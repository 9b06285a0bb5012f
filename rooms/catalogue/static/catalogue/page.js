// The room page of a catalogued game: the waiting room, and then the game's frame.

import { byId, closeDialogs } from "../rooms/dom.js";
import { RoomPage } from "../rooms/room-page.js";
import { WaitingRoom } from "../rooms/waiting-room.js";
import { Bridge, IDLE_QUERY } from "./bridge.js";

const area = byId("game-area");
const frame = byId("game-frame", HTMLIFrameElement);
let started = false;

const page = new RoomPage(receive, {
  query: () => IDLE_QUERY,
  reloadsOnNewSeat: true,
  onError() {
    bridge.disconnect();
    // Or its sound would go on behind the page's last message.
    if (page.socket.state === "closed") frame.remove();
  },
});
const bridge = new Bridge(frame, page.socket, area.dataset.inviteLink ?? "");
const waiting = new WaitingRoom(page.list, () => page.request('["start"]'));

/** @type {(message: any, raw: any) => void} */
function receive(message, raw) {
  if (message.page !== "status") return bridge.receive(message, raw);
  // The room has started afresh, so the game has to as well.
  if (started && !message.started) return location.reload();
  const isNews = message.started && !started;
  started = message.started;
  area.classList.toggle("started", started);
  waiting.show(started ? null : { min: Number(area.dataset.min), startsItself: "group" in area.dataset });
  if (isNews) {
    closeDialogs();
    if (document.activeElement?.id !== "chat-text") frame.focus();
  }
  if (started) bridge.connect();
}

// Only now, so that the bridge hears the game's first message.
frame.src = frame.dataset.src ?? "";
