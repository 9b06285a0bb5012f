// What every room's page does: hold a seat, show who is there, and give the creator controls.

import { showConnection } from "./connection.js";
import { byId, toast } from "./dom.js";
import { post } from "./http.js";
import { LiveSocket } from "./live-socket.js";
import { MemberList } from "./members.js";
import { gettext } from "./text.js";

export class RoomPage {
  #root = byId("room");
  #url = this.#root.dataset.url;
  /** @type {Record<string, string>} */
  #wish = new URLSearchParams(location.search).has("watch") ? { watch: "true" } : {};
  // One seat a tab, which survives a reload.
  #tokenKey = `${this.#wish.watch ? "watch" : "seat"} ${this.#url}`;
  #tokenIsNew = false;
  #locked = false;
  list = new MemberList((member) => this.#actionFor(member));

  /** @param {(message: any, text: string) => void} onMessage Gets the game's own messages. */
  constructor(onMessage) {
    this.socket = new LiveSocket(this.#root.dataset.socket ?? "", {
      token: () => this.#token(),
      onState: showConnection,
      onRefusal: (refusal) => this.#refused(refusal),
      onMessage: (message, text) => (message.site ? this.#hear(message) : onMessage(message, text)),
    });
    byId("leave").addEventListener("click", () => this.socket.leave());
    document.getElementById("watch")?.addEventListener("click", () => this.socket.leave());
    byId("try-again").addEventListener("click", () => location.reload());
    addEventListener("pageshow", (event) => {
      if (event.persisted && this.socket.state === "closed") location.reload();
    });
    document.getElementById("lock")?.addEventListener("click", () => {
      this.#act("lock", { locked: String(!this.#locked) });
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
        this.#showDetails(message);
    }
    list.render();
    // The first details come before the welcome, which says whether this page has a seat.
    if (message.site !== "details" || list.members.size) this.#offerSeat();
  }

  /** In games that are open to watchers. */
  #offerSeat() {
    const offer = document.getElementById("seat-offer");
    if (!offer) return;
    const { you, limit, members } = this.list;
    const full = limit > 0 && members.size >= limit;
    offer.hidden = you !== null;
    byId("watch").hidden = you === null;
    byId("take-seat").hidden = full;
    byId("seat-offer-text").textContent = full
      ? gettext("This room is full, so you are watching.")
      : gettext("You are watching. A seat is free.");
  }

  /** @param {{name: string, locked: boolean}} details */
  #showDetails({ name, locked }) {
    this.#locked = locked;
    byId("room-name").textContent = name;
    byId("locked-tag").hidden = !locked;
    const button = document.getElementById("lock");
    if (button) button.textContent = locked ? gettext("Unlock room") : gettext("Lock room");
  }

  /** @param {import("./http.js").Refusal} refusal */
  #refused({ code, message, final }) {
    if (!final) {
      if (code !== "come_back" && code !== "offline") toast(message);
      return;
    }
    sessionStorage.removeItem(this.#tokenKey);
    // Asking for a new seat either works, or tells what became of the room.
    if (code === "unknown_seat" && !this.#tokenIsNew) {
      this.socket.open();
      return;
    }
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    this.#root.hidden = byId("room-body").hidden = true;
    byId("try-again").hidden = code === "room_ended" || code === "not_found";
    byId("curtain").hidden = false;
    byId("curtain-message").textContent = message;
    byId("curtain-message").focus();
  }

  /** @param {import("./members.js").Member} member */
  #actionFor(member) {
    if (this.#root.dataset.owner === undefined || member.owner) return null;
    return {
      label: gettext("Remove %(name)s", { name: member.name }),
      icon: "cross",
      run: () => this.#act("remove", { member: member.id }),
    };
  }

  /**
   * @param {string} action
   * @param {Record<string, string>} fields
   */
  #act(action, fields) {
    post(`${this.#url}${action}`, fields).catch((refusal) => toast(refusal.message));
  }
}
