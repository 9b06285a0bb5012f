// The list of who is in a room.

import { byId, el, icon, refill } from "./dom.js";
import { gettext } from "./text.js";

/**
 * @typedef {{id: string, name: string, colour: number, connected: boolean, owner: boolean}} Member
 * @typedef {{label: string, icon: string, run: () => void}} Action
 */

/**
 * Steps of the golden angle, so that the first few members differ most.
 * @param {Member | undefined} member
 */
export function hueOf(member) {
  return Math.round((member?.colour ?? 0) * 137.5) % 360;
}

export class MemberList {
  /** @type {Map<string, Member>} */
  members = new Map();
  /** @type {string | null} */
  you = null;
  limit = 0;
  /** @type {Map<string, (Node | string)[]>} A game's figures for each member, in its order. */
  details = new Map();
  /** @type {Map<string, Member>} Players that the game runs itself. They have no seat. */
  computers = new Map();
  #list = byId("members");
  #pressed = false;
  #frame = 0;

  /** @param {(member: Member) => Action | null} actionFor */
  constructor(actionFor) {
    this.actionFor = actionFor;
    // A button that is replaced between press and release never gets its click.
    this.#list.addEventListener("pointerdown", () => (this.#pressed = true));
    for (const type of ["pointerup", "pointercancel"]) {
      addEventListener(type, () => {
        if (!this.#pressed) return;
        this.#pressed = false;
        this.render();
      });
    }
  }

  render() {
    if (this.#frame) return;
    this.#frame = requestAnimationFrame(() => {
      this.#frame = 0;
      if (this.#pressed) return;
      const ids = new Set([...this.details.keys(), ...this.members.keys()]);
      const members = [...ids].flatMap((id) => this.members.get(id) ?? this.computers.get(id) ?? []);
      const rows = members.map((member) => this.#row(member));
      refill(this.#list, rows);
      byId("headcount").textContent = `${this.members.size}${this.limit ? `/${this.limit}` : ""}`;
    });
  }

  /** @param {Member} member */
  #row(member) {
    const swatch = el("span", { className: "swatch" });
    swatch.style.setProperty("--hue", String(hueOf(member)));
    const tag = this.#tag(member);
    return el(
      "li",
      {},
      swatch,
      el("bdi", { className: "name truncated" }, member.name),
      tag && el("span", { className: "tag" }, tag),
      el("span", { className: "detail" }, ...(this.details.get(member.id) ?? [])),
      this.#button(member),
    );
  }

  /** @param {Member} member */
  #tag(member) {
    if (member.id === this.you) return gettext("you");
    if (this.computers.has(member.id)) return gettext("computer");
    if (!member.connected) return gettext("away");
    return member.owner && gettext("host");
  }

  /** @param {Member} member */
  #button(member) {
    const action = this.members.has(member.id) && this.actionFor(member);
    if (!action) return el("span", { className: "spacer" });
    const { label, run } = action;
    const properties = { id: `act-${member.id}`, title: label, ariaLabel: label, onclick: run };
    return el("button", { className: "icon-button", ...properties }, icon(action.icon));
  }
}
