// What every room's page does: hold a seat, and run the frame around the game.

import { Chat } from "./chat.js";
import { appendToLog, byId, closeDialogs, el, eraseLines, toast, write } from "./dom.js";
import { post } from "./http.js";
import { MemberList } from "./members.js";
import { needsMessage, PageOutbox, pageSocket } from "./page-socket.js";
import { keepOverReload, readSaved } from "./storage.js";
import { gettext } from "./text.js";

/**
 * @import { GamesiteError } from "./errors.js"
 * @typedef {{token: string, [field: string]: any}} Ticket
 *
 * @typedef {object} RoomOptions
 * @property {Ticket} [ticket] One to try first.
 * @property {() => Promise<Ticket>} [getTicket] For a game with its own way to a seat.
 * @property {boolean} [reloadsOnNewSeat] For a game whose own id must not change.
 * @property {string} [joinLog] The id of a log that tells who joins and leaves.
 */

const ROOM_IS_GONE = ["room_ended", "not_found", "game_off"];
/** After these, every way into the room would be refused. */
const NO_WAY_BACK = [...ROOM_IS_GONE, "banned"];

export const root = byId("room");
/** @param {string} id An element that a game's own frame may leave out. */
const optional = (id) => document.getElementById(id) ?? document.createElement("span");

/** @param {boolean} watch */
export const claimSeat = (watch) => post(`${root.dataset.url}seat`, watch ? { watch: "true" } : {});

export const closeInvite = () => /** @type {HTMLDialogElement | null} */ (document.getElementById("invite"))?.close();

export class RoomPage {
  list = new MemberList("owner" in root.dataset && ((member) => this.#act("remove", { member })));
  outbox = new PageOutbox((text) => this.socket.send(text));
  chat = document.getElementById("chat-log") && new Chat((text) => this.request(text, { chat: true }));
  /** @type {Ticket | undefined} */
  ticket;
  #options;
  #ticketIsNew = false;
  #locked = false;

  /**
   * @param {(message: any, text: string) => void} onMessage Gets the game's own messages.
   * @param {RoomOptions & import("./page-socket.js").PageOptions} [options]
   */
  constructor(onMessage, options = {}) {
    this.#options = options;
    this.socket = pageSocket(root.dataset.socket ?? "", {
      ...options,
      key: () => this.#key(),
      onError: (error) => this.#onError(error),
      onMessage: (message, text) => (message.site ? this.#receive(message) : onMessage(message, text)),
    });
    const name = `room ${location.pathname}${location.search}`;
    const kept = readSaved(name);
    this.ticket = options.ticket ?? kept?.ticket;
    for (const answer of this.outbox.restore(kept?.outbox)) answer.catch((error) => toast(error.message));
    // A page that only watches asks again, since a seat may be free by then.
    keepOverReload(name, () => ({
      ticket: this.ticket?.role === "watcher" ? undefined : this.ticket,
      outbox: this.outbox.save(),
    }));
    for (const id of ["leave", "watch"]) optional(id).addEventListener("click", () => this.socket.close());
    // By the second half of a double click, the button may mean the opposite.
    optional("lock-room").onclick = ({ detail }) => detail < 2 && this.#act("lock", { locked: String(!this.#locked) });
    byId("try-again").onclick = () => location.reload();
    addEventListener("pageshow", (event) => event.persisted && this.socket.state === "closed" && location.reload());
    this.socket.open();
  }

  /**
   * Unlike `socket.send`, it waits for a connection, even over a reload, and is applied once.
   * @param {string} text A message of the game's protocol.
   * @returns {Promise<void>} Resolves once it is stored. Rejects with a GamesiteError.
   */
  async request(text, { chat = false } = {}) {
    return this.outbox.request(text, chat);
  }

  /** @param {string} id */
  nameOf(id) {
    return this.list.members.get(id)?.name ?? "";
  }

  async #key() {
    const { getTicket = () => claimSeat(new URLSearchParams(location.search).has("watch")) } = this.#options;
    this.#ticketIsNew = !this.ticket;
    this.ticket ??= await getTicket();
    return this.ticket?.token ?? "";
  }

  /** @param {any} message */
  #receive(message) {
    const { list } = this;
    switch (message.site) {
      case "ack":
      case "refused":
        return this.outbox.receive(message);
      case "chat":
        return this.chat?.show(message, true);
      case "erased":
        return eraseLines(message.id);
      case "details":
        this.#showDetails(message);
        break;
      case "welcome":
        if (this.#options.reloadsOnNewSeat && list.you && list.you !== message.you) location.reload();
        list.reset(message);
        this.chat?.replace(message);
        this.outbox.receive(message);
        break;
      case "seated":
        this.#showSeated(message.member);
        break;
      case "watching":
        list.watchers.set(message.member.id, message.member);
        break;
      case "left":
        if (list.members.has(message.id)) this.#log(gettext("%(name)s left", { name: this.nameOf(message.id) }), message.id);
        list.members.delete(message.id);
        list.watchers.delete(message.id);
    }
    list.render();
    if (list.you !== undefined) this.#offerSeat();
  }

  /** @param {import("./members.js").Member} member */
  #showSeated(member) {
    const isNew = !this.list.members.has(member.id);
    this.list.members.set(member.id, member);
    if (!isNew) return;
    this.#log(gettext("%(name)s joined", { name: member.name }), member.id);
    // Nobody else can come, and the dialog would cover the game.
    if (this.list.isFull) closeInvite();
  }

  /** @type {(text: string, memberId: string) => void} */
  #log(text, memberId) {
    const { joinLog } = this.#options;
    if (joinLog) appendToLog(byId(joinLog), el("p", { className: "muted" }, text), memberId);
  }

  /** @param {{name: string, limit: number, locked: boolean}} details */
  #showDetails({ name, limit, locked }) {
    [this.#locked, this.list.limit] = [locked, limit];
    // The page came with a translation, if the site chose the name.
    const { dataset } = byId("room");
    if (name !== dataset.name) write("room-name", (dataset.name = name));
    optional("locked-tag").hidden = optional("invite-locked").hidden = !locked;
    optional("lock-room").textContent = locked ? gettext("Unlock room") : gettext("Lock room");
  }

  #offerSeat() {
    const { you, isFull } = this.list;
    const isLockedOut = this.#locked && !this.ticket?.passes_lock;
    optional("watching-tag").hidden = optional("seat-offer").hidden = you !== null;
    optional("watch").hidden = you === null;
    optional("take-seat").hidden = isFull || isLockedOut;
    let text = isFull ? gettext("This room is full, so you are watching.") : gettext("You are watching. A seat is free.");
    if (isLockedOut) text = gettext("You are watching. The room is locked to new players.");
    optional("seat-offer-text").textContent = text;
  }

  /** @param {GamesiteError} error */
  #onError(error) {
    this.outbox.pause();
    if (this.socket.state === "closed") {
      this.ticket = undefined;
      // Asking for a new seat either works, or tells what became of the room.
      if (error.code === "unknown_seat" && !this.#ticketIsNew) this.socket.open();
      else this.#showEnd(error);
    } else if (needsMessage(error)) {
      toast(error.message);
    }
    this.#options.onError?.(error);
  }

  /** @param {GamesiteError} error */
  #showEnd(error) {
    // A party ends its game's rooms, and this page may hear of that first.
    const party = document.getElementById("party-dialog")?.dataset.url;
    if (party && ROOM_IS_GONE.includes(error.code)) return location.replace(party);
    closeDialogs();
    this.outbox.fail(() => true, error);
    root.hidden = true;
    byId("try-again").hidden = byId("ended-actions").hidden = NO_WAY_BACK.includes(error.code);
    byId("ended").hidden = false;
    write("ended-message", error.message);
    byId("ended-message").focus();
  }

  /**
   * @param {string} action
   * @param {Record<string, string>} fields
   */
  #act(action, fields) {
    post(`${root.dataset.url}${action}`, fields).catch((error) => toast(error.message));
  }
}
