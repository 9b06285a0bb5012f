// The list of who is in a room.

import { avatar } from "./avatars.js";
import { byId, el, icon, keyed, refill, renderer } from "./dom.js";
import { gettext } from "./text.js";

/**
 * @typedef {{id: string, name: string, colour: number, connected: boolean, owner: boolean, avatar?: string}} Member
 */

/**
 * Steps of the golden angle, so that the first few members differ most.
 * @param {Member | undefined} member
 */
export function hueOf(member) {
  return Math.round((member?.colour ?? 0) * 137.5) % 360;
}

/**
 * On the member's colour, which a watcher does not have. A computer is the robot.
 * @param {Member} member
 */
export const avatarOf = (member) => avatar(member.avatar ?? "robot", member.colour ? hueOf(member) : undefined);

export class MemberList {
  /** @type {Map<string, Member>} */
  members = new Map();
  /** @type {Map<string, Member>} */
  watchers = new Map();
  /** @type {string | null | undefined} Null for a page that only watches, once that is known. */
  you;
  limit = 0;
  /** @type {Map<string, (Node | string)[]>} A game's figures for each member, in its order. */
  details = new Map();
  /** @type {Map<string, Member>} Players that the game runs itself. They have no seat. */
  computers = new Map();
  #remove;
  /** @type {(() => void)[]} */
  #listeners = [];

  /** @param {((id: string) => void) | false} remove For the room's creator. */
  constructor(remove) {
    this.#remove = remove;
  }

  /** @param {{you: string | null, members: Member[], watchers: Member[]}} welcome */
  reset({ you, members, watchers }) {
    this.you = you;
    this.members = new Map(members.map((member) => [member.id, member]));
    this.watchers = new Map(watchers.map((member) => [member.id, member]));
  }

  get isFull() {
    return this.limit > 0 && this.members.size >= this.limit;
  }

  /** @param {() => void} listener Called after each change of the list. */
  onRender(listener) {
    this.#listeners.push(listener);
  }

  render = renderer(() => {
    const ids = new Set([...this.details.keys(), ...this.members.keys()]);
    const members = [...ids].flatMap((id) => this.members.get(id) ?? this.computers.get(id) ?? []);
    this.#fill("watchers", [...this.watchers.values()], "watcher-count", String(this.watchers.size));
    this.#fill("members", members, "member-count", `${this.members.size}${this.limit ? `/${this.limit}` : ""}`);
    for (const listener of this.#listeners) listener();
  });

  /**
   * @param {string} id A list that a game's own frame may leave out.
   * @param {Member[]} members
   * @param {string} countId
   * @param {string} count
   */
  #fill(id, members, countId, count) {
    const list = document.getElementById(id);
    if (!list) return;
    refill(list, members.map((member) => keyed(member.id, this.#row(member))));
    byId(countId).textContent = count;
  }

  /** @param {Member} member */
  #row(member) {
    const tag = this.#tag(member);
    const isAway = !member.connected && !this.computers.has(member.id);
    // Copies, since `refill` takes apart what it is given.
    const details = this.details.get(member.id)?.map((each) => (each instanceof Node ? each.cloneNode(true) : each));
    return el(
      "li",
      { className: [member.id === this.you && "own", isAway && "away"].filter(Boolean).join(" ") },
      avatarOf(member),
      el(
        "span",
        { className: "who" },
        el("bdi", { className: "name truncated" }, member.name),
        tag && el("span", { className: "tag" }, tag),
      ),
      el("span", { className: "detail" }, ...(details ?? [])),
      this.#button(member),
    );
  }

  /** @param {Member} member */
  #tag(member) {
    if (member.id === this.you) return gettext("you");
    if (this.computers.has(member.id)) return gettext("computer");
    if (!member.connected) return gettext("away");
    return member.owner && gettext("creator");
  }

  /** @param {Member} member */
  #button(member) {
    const remove = this.#remove;
    if (!remove || member.owner || this.computers.has(member.id)) return el("span", { className: "spacer" });
    const label = gettext("Remove %(name)s", { name: member.name });
    const properties = { id: `remove-${member.id}`, title: label, ariaLabel: label, onclick: () => remove(member.id) };
    return el("button", { className: "icon-button", ...properties }, icon("cross"));
  }
}
