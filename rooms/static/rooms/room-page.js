// What a room's page does: hold a seat, and keep the frame around the game up to date.

import { showConnection } from "./connection.js";
import { byId, toast } from "./dom.js";
import { post } from "./http.js";
import { LiveSocket } from "./live-socket.js";
import { RoomFrame } from "./room-frame.js";

export class RoomPage extends RoomFrame {
  #root = byId("room");
  #url = this.#root.dataset.url;
  /** @type {Record<string, string>} */
  #wish = new URLSearchParams(location.search).has("watch") ? { watch: "true" } : {};
  // One seat a tab, which survives a reload.
  #tokenKey = `${this.#wish.watch ? "watch" : "seat"} ${this.#url}`;
  #tokenIsNew = false;

  /** @param {(message: any, text: string) => void} onMessage Gets the game's own messages. */
  constructor(onMessage) {
    super(() => this.socket.leave());
    this.socket = new LiveSocket(this.#root.dataset.socket ?? "", {
      token: () => this.#token(),
      onState: showConnection,
      onRefusal: (refusal) => this.#refused(refusal),
      onMessage: (message, text) => (message.site ? this.#hear(message) : onMessage(message, text)),
    });
    addEventListener("pageshow", (event) => {
      if (event.persisted && this.socket.state === "closed") location.reload();
    });
    this.socket.open();
  }

  /** @param {string} id */
  nameOf(id) {
    return this.list.members.get(id)?.name ?? "";
  }

  async #token() {
    let token = sessionStorage.getItem(this.#tokenKey);
    this.#tokenIsNew = !token;
    token ??= String((await post(`${this.#url}seat`, this.#wish)).token);
    sessionStorage.setItem(this.#tokenKey, token);
    return token;
  }

  /** @param {any} message */
  #hear(message) {
    const { list } = this;
    switch (message.site) {
      case "welcome":
        list.you = message.you;
        byId("watching-tag").hidden = message.you !== null;
        list.members.clear();
        for (const member of message.members) list.members.set(member.id, member);
        break;
      case "seated":
        list.members.set(message.member.id, message.member);
        break;
      case "left":
        list.members.delete(message.id);
        break;
      case "details":
        list.limit = message.limit;
        this.showDetails(message);
    }
    list.render();
    // The first details come before the welcome, which says whether this page has a seat.
    if (message.site !== "details" || list.members.size) this.offerSeat();
  }

  /** @param {import("./http.js").Refusal} refusal */
  #refused({ code, message, final, needsTelling }) {
    if (!final) {
      if (needsTelling) toast(message);
      return;
    }
    sessionStorage.removeItem(this.#tokenKey);
    // Asking for a new seat either works, or tells what became of the room.
    if (code === "unknown_seat" && !this.#tokenIsNew) {
      this.socket.open();
      return;
    }
    this.showCurtain({ code, message });
  }
}
