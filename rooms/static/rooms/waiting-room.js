// The screen before a game starts. The page includes "rooms/waiting_room.html" and waiting-room.css.

import { byId, el, keyed, refill, renderer, show, toast, write } from "./dom.js";
import { avatarOf } from "./members.js";
import { gettext, ngettext } from "./text.js";

/** @import { Member, MemberList } from "./members.js" */

/**
 * @typedef {object} Waiting
 * @property {number} min The players that the game needs.
 * @property {boolean} [startsItself] For a known group, which needs neither Start nor an invitation.
 * @property {string} [starter] The member who starts, for a game with a rule of its own.
 */

/**
 * The rule of rooms/runtime/waiting_room.py.
 * @param {MemberList} list
 * @returns {Member | undefined} Who alone may start, unless this page's player may.
 */
export function otherStarter({ members, you }) {
  if (members.get(you ?? "")?.owner) return undefined;
  return [...members.values()].find((member) => member.owner && member.connected);
}

export class WaitingRoom {
  #list;
  /** @type {Waiting | null} */
  #waiting = null;

  /**
   * @param {MemberList} list
   * @param {() => Promise<unknown>} start Asks the room to start.
   */
  constructor(list, start) {
    this.#list = list;
    list.onRender(() => this.#render());
    byId("start").onclick = ({ detail }) => detail < 2 && start().catch((error) => toast(error.message));
  }

  /** @param {Waiting | null} waiting Null hides the waiting room. */
  show(waiting) {
    this.#waiting = waiting;
    show("waiting-room", waiting);
    this.#render();
  }

  #render = renderer(() => {
    if (!this.#waiting) return;
    const { min, startsItself, starter: starterId } = this.#waiting;
    const { members, you } = this.#list;
    const missing = Math.max(0, min - [...members.values()].filter((member) => member.connected).length);
    const places = Array.from({ length: missing }, (_, index) => keyed(index, el("li", { className: "missing", ariaHidden: "true" })));
    refill(byId("waiting-players"), [...[...members.values()].map((member) => this.#row(member)), ...places]);

    const starter = starterId ? members.get(starterId) : otherStarter(this.#list);
    const mayStart = Boolean(you) && !startsItself && (!starter || starter.id === you);
    show("start", mayStart);
    show("waiting-invite", !startsItself);
    byId("start", HTMLButtonElement).disabled = missing > 0;

    let status = gettext("Waiting for a player to start the game.");
    if (startsItself) status = gettext("The game starts when everybody is here.");
    else if (missing) status = ngettext("%(count)s more player is needed.", "%(count)s more players are needed.", missing);
    else if (mayStart) status = gettext("Start when everybody is here.");
    else if (starter) status = gettext("Waiting for %(name)s to start the game.", { name: starter.name });
    write("waiting-status", status);
  });

  /** @param {Member} member */
  #row(member) {
    const name = el("bdi", { className: "truncated" }, member.name);
    const away = !member.connected && el("span", { className: "tag" }, gettext("away"));
    return keyed(member.id, el("li", { className: member.id === this.#list.you ? "own" : "" }, avatarOf(member), name, away));
  }
}
