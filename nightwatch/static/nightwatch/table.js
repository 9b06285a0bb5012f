// The panel between matches: the last result, who plays what, and where.

import { byId, onClick, write } from "../rooms/dom.js";
import { gettext, ngettext } from "../rooms/text.js";
import { CAVEATS, describeResult } from "./result.js";

/** @import {RoomPage} from "../rooms/room-page.js" */
/** @import {Result, Role, Table} from "./types.js" */

const COMPUTER = "Computer";
/** @type {Role[]} */
const ROLES = ["Thief", "Guard"];

export class TablePanel {
  /** @type {Table | null} */
  table = null;

  /**
   * @param {RoomPage} room
   * @param {(choice: object) => void} choose
   */
  constructor(room, choose) {
    this.room = room;
    /** @type {(id: string, choice: () => object) => void} A double click must not toggle twice. */
    const onToggle = (id, choice) => onClick(id, ({ detail }) => detail > 1 || choose(choice()));
    byId("levels").addEventListener("change", ({ target }) => {
      if (target instanceof HTMLInputElement) choose({ Level: target.value });
    });
    byId("elsewhere").onclick = () => room.socket.close();
    byId("computer").onclick = () => choose({ Computer: true, Ready: true });
    onToggle("swap", () => ({ Role: this.role === "Thief" ? "Guard" : "Thief" }));
    onToggle("ready", () => ({ Ready: !this.table?.Ready.includes(room.list.you ?? "") }));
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
      // Between matches they would read as the roles of the last one.
      if (id && Playing) list.details.set(id, [labels[role]]);
    }
    list.render();
    for (const input of byId("levels").querySelectorAll("input")) {
      input.checked = input.value === Level;
      if (input.checked) write("level-note", input.dataset.description ?? "");
    }
    const isAlone = !Seats.Thief || !Seats.Guard;
    const isRematch = ROLES.every((role) => Object.values(table.Result?.Seats ?? {}).includes(Seats[role] ?? ""));
    const isSwapped = isRematch && table.Result?.Seats.Thief !== Seats.Thief;
    write("next-match", isSwapped ? gettext("Next match, with roles swapped") : gettext("Next match"));
    // It passes when the other player has reconnected.
    const caveat = table.Caveat === "Interrupted" ? null : table.Caveat;
    const isSaid = this.#showResult(table.Result) === caveat;
    write("next-caveat", caveat && !isSaid ? CAVEATS[caveat] : "");
    const go = isRematch ? gettext("Rematch") : gettext("Ready");
    write("ready", Ready.includes(list.you ?? "") ? gettext("Waiting… (cancel)") : go);
    byId("ready").hidden = isAlone;
    byId("alone").hidden = !isAlone;
    byId("choices", HTMLFieldSetElement).disabled = Playing || !this.role;
    byId("waiting-note").hidden = !Playing || Boolean(this.role);
    document.getElementById("gathering")?.toggleAttribute("hidden", Playing || table.Decided || !this.role);
  }

  /** For a player who can no longer see the table. Empty if they lost their seat in mid-match with no result. */
  describeLastMatch() {
    const result = this.table?.Playing ? null : this.table?.Result;
    const role = this.#roleIn(result);
    if (!result || !role) return "";
    const { heading, reason, score } = describeResult(result, role);
    return `${gettext("Your last match: %(verdict)s", { verdict: heading })}\n${reason} ${score}`;
  }

  /** @param {Result | null} [result] */
  #roleIn(result) {
    const { you } = this.room.list;
    return ROLES.find((each) => you && result?.Seats[each] === you) ?? null;
  }

  /** @param {string | null} id */
  #nameOf(id) {
    if (id === COMPUTER) return gettext("Computer");
    if (id && id === this.room.list.you) return gettext("You");
    return id ? this.room.nameOf(id) : gettext("Free seat");
  }

  /**
   * Somebody who has come to play since is not shown it.
   * @param {Result | null} result
   * @returns {string | null | undefined} The caveat that it shows.
   */
  #showResult(result) {
    const { you } = this.room.list;
    const role = this.#roleIn(result);
    const shown = result && (role || !you) ? describeResult(result, role) : null;
    for (const id of ["result-heading", "result-banner"]) write(id, shown?.heading ?? gettext("Tonight’s job"));
    write("reason", shown?.reason ?? "");
    write("score", shown?.score ?? "");
    byId("result-heading").dataset.won = String(Boolean(role) && result?.Winner === role);
    return role && result && role in result.Points ? result.Caveat : null;
  }
}
