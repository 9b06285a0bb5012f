// The frame around a game: who is there, the creator's controls, and the curtain at the end.

import { byId, toast } from "./dom.js";
import { post } from "./http.js";
import { MemberList } from "./members.js";
import { gettext } from "./text.js";

export class RoomFrame {
  #root = byId("room");
  #locked = false;
  list = new MemberList((member) => this.#actionFor(member));

  /** @param {() => void} leave Gives up the seat. */
  constructor(leave) {
    byId("leave").addEventListener("click", leave);
    document.getElementById("watch")?.addEventListener("click", leave);
    byId("try-again").addEventListener("click", () => location.reload());
    document.getElementById("lock")?.addEventListener("click", () => {
      this.#act("lock", { locked: String(!this.#locked) });
    });
  }

  /** In games that are open to watchers. */
  offerSeat() {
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
  showDetails({ name, locked }) {
    this.#locked = locked;
    byId("room-name").textContent = name;
    byId("locked-tag").hidden = !locked;
    const button = document.getElementById("lock");
    if (button) button.textContent = locked ? gettext("Unlock room") : gettext("Lock room");
  }

  /** @param {{code: string, message: string}} refusal */
  showCurtain({ code, message }) {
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
    post(`${this.#root.dataset.url}${action}`, fields).catch((refusal) => toast(refusal.message));
  }
}
