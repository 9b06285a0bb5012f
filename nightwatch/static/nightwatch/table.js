// The panel between matches: the last result, who plays what, and where.

import { byId, write } from "../rooms/dom.js";
import { gettext, ngettext } from "../rooms/text.js";

/** @import {RoomPage} from "../rooms/room-page.js" */
/** @import {Result, Role} from "./types.js" */
/** @typedef {{Level: string, Seats: Record<Role, string | null>, Ready: string[], Wins: Record<string, number>, Playing: boolean}} Table */

const COMPUTER = "Computer";
/** @type {Role[]} */
const ROLES = ["Thief", "Guard"];

export class TablePanel {
  /** @type {Table | null} */
  table = null;
  #hasPlayed = false;

  /**
   * @param {RoomPage} room
   * @param {(choice: object) => void} choose
   */
  constructor(room, choose) {
    this.room = room;
    byId("levels").addEventListener("change", ({ target }) => {
      if (target instanceof HTMLInputElement) choose({ Level: target.value });
    });
    byId("elsewhere").onclick = () => room.socket.close();
    byId("swap").onclick = () => choose({ Role: this.role === "Thief" ? "Guard" : "Thief" });
    byId("computer").onclick = () => choose({ Computer: true, Ready: true });
    byId("ready").onclick = () => choose({ Ready: !this.table?.Ready.includes(room.list.you ?? "") });
  }

  get role() {
    const { you } = this.room.list;
    return ROLES.find((role) => you && this.table?.Seats[role] === you) ?? null;
  }

  /** @param {Table} table */
  show(table) {
    this.table = table;
    const { Seats, Ready, Wins, Level, Playing } = table;
    const { list } = this.room;
    const labels = { Thief: gettext("Thief"), Guard: gettext("Guards") };
    list.details.clear();
    for (const role of ROLES) {
      const id = Seats[role];
      const wins = Wins[id ?? ""];
      const notes = [
        id && Ready.includes(id) && gettext("Ready"),
        wins && ngettext("%(count)s win", "%(count)s wins", wins),
      ];
      write(`name-${role}`, this.#nameOf(id));
      write(`note-${role}`, notes.filter(Boolean).join(" · "));
      byId(`seat-${role}`).classList.toggle("own", role === this.role);
      if (id) list.details.set(id, [labels[role]]);
    }
    list.render();
    for (const input of byId("levels").querySelectorAll("input")) {
      input.checked = input.value === Level;
      if (input.checked) write("level-note", input.dataset.description ?? "");
    }
    const isAlone = !Seats.Thief || !Seats.Guard;
    const go = this.#hasPlayed ? gettext("Rematch") : gettext("Ready");
    write("ready", Ready.includes(list.you ?? "") ? gettext("Waiting… (cancel)") : go);
    byId("ready").hidden = isAlone;
    byId("alone").hidden = !isAlone;
    byId("choices", HTMLFieldSetElement).disabled = Playing || !this.role;
    byId("waiting-note").hidden = !Playing || Boolean(this.role);
  }

  /** @param {string | null} id */
  #nameOf(id) {
    if (id === COMPUTER) return gettext("Computer");
    if (id && id === this.room.list.you) return gettext("You");
    return id ? this.room.nameOf(id) : gettext("Free seat");
  }

  /**
   * @param {Result | null} result Null if the page missed the ending.
   * @param {Role | null} role
   */
  showResult(result, role) {
    this.#hasPlayed = true;
    const { Winner = null, Reason = "", Points = {} } = result ?? {};
    const neutral = Winner === "Thief" ? gettext("The thief wins") : gettext("The guards win");
    const own = Winner === role ? gettext("You win!") : gettext("You lose");
    const heading = !Winner ? gettext("No result") : role ? own : neutral;
    for (const id of ["result-heading", "result-banner"]) write(id, heading);
    /** @type {Record<string, string>} */
    const reasons = {
      Escaped: gettext("The thief got away with everything."),
      Caught: gettext("The thief was caught."),
      Time: gettext("Dawn came before the thief got out."),
      Left: gettext("A player left the match."),
      Cheated: gettext("The guards were not placed legitimately."),
      NotLoaded: gettext("A player could not load the level."),
    };
    const points = role && Points[role];
    const earned = points ? ngettext("%(count)s point.", "%(count)s points.", points) : "";
    write("reason", `${reasons[Reason] ?? gettext("The match was cut short.")} ${earned}`);
    byId("result-heading").dataset.won = String(Boolean(role) && Winner === role);
  }
}
