// Fills the frame that all of this site's games have, from what the library tells.

import { showConnection } from "../rooms/connection.js";
import { byId, toast } from "../rooms/dom.js";
import { showNotice } from "../rooms/notices.js";
import { RoomFrame } from "../rooms/room-frame.js";

/** @import { JoinOptions, Room } from "../relay/gamesite.js" */

/**
 * Never resolves if the room refuses: the page then says why.
 * @param {(id: string, options: JoinOptions) => Promise<Room>} join
 * @returns {Promise<Room>}
 */
export function enter(join) {
  const id = byId("sketch").dataset.room ?? "";
  /** @type {Room | undefined} */
  let entered;
  const frame = new RoomFrame(() => entered?.leave());
  addEventListener("pageshow", (event) => {
    if (event.persisted && entered?.status === "closed") location.reload();
  });
  return new Promise((resolve) => {
    join(id, { watch: new URLSearchParams(location.search).has("watch") })
      .catch((error) => (error.code === "room_full" ? join(id, { watch: true }) : Promise.reject(error)))
      .then((room) => resolve(follow((entered = room), frame)))
      .catch((error) => frame.showCurtain(error));
  });
}

/**
 * @param {Room} room
 * @param {RoomFrame} frame
 */
function follow(room, frame) {
  const { list } = frame;
  list.you = room.me.id || null;
  byId("watching-tag").hidden = list.you !== null;
  let shown = "";
  room.on("change", () => {
    const { status, name, locked, limit, players } = room;
    const points = (/** @type {{id: string}} */ { id }) => Number(room.state.points?.[id]) || 0;
    // Most changes are lines of the drawing.
    const showing = JSON.stringify([status, name, locked, limit, players, players.map(points)]);
    if (showing === shown) return;
    shown = showing;
    showConnection(status === "connected" ? "live" : status);
    const ranked = players.sort((a, b) => points(b) - points(a));
    list.members = new Map(ranked.map((player) => [player.id, player]));
    list.details = new Map(ranked.map((player) => [player.id, [String(points(player))]]));
    list.limit = limit;
    list.render();
    frame.showDetails(room);
    frame.offerSeat();
  });
  room.on("notice", (message, kind) => showNotice(kind, message));
  room.on("error", ({ code, message }) => {
    // The next host repeats what the last one could not finish.
    if (code !== "not_host" && code !== "unconfirmed") toast(message);
  });
  room.on("close", (error) => error && frame.showCurtain(error));
  return room;
}
