// Who has which snake and how many points: for the list, the board and the corner of the screen.

import { byId, el, write } from "../rooms/dom.js";
import { hueOf } from "../rooms/members.js";
import { formatNumber, gettext } from "../rooms/text.js";

/**
 * @import { MemberList } from "../rooms/members.js"
 * @import { Board } from "./board.js"
 *
 * @typedef {object} Standing
 * @property {string} member
 * @property {number | null} snake
 * @property {number} score
 * @property {number} best
 * @property {{name: string, colour: number}} [computer]
 */

/**
 * @param {Standing[]} ranking
 * @param {MemberList} list
 * @param {Board} board
 */
export function showRanking(ranking, list, board) {
  for (const map of [board.names, board.scores, list.details, list.computers]) map.clear();
  for (const [index, { member: id, snake, score, best, computer }] of ranking.entries()) {
    if (computer) list.computers.set(id, { id, ...computer, connected: true, owner: false });
    const member = list.members.get(id) ?? list.computers.get(id);
    if (snake) {
      const name = computer ? gettext("%(name)s · CPU", { name: computer.name }) : member?.name;
      board.names.set(snake, { name: name ?? "", hue: hueOf(member), computer: Boolean(computer) });
      board.scores.set(snake, score);
    }
    if (id === list.you) {
      write("score", formatNumber(score));
      const place = { place: index + 1, total: ranking.length };
      write("place", ranking.length > 1 ? gettext("#%(place)s of %(total)s", place) : "");
    }
    const record = best > score && el("small", {}, gettext("best %(best)s", { best }));
    list.details.set(id, [el("strong", {}, formatNumber(score)), record || ""]);
  }
  byId("own-standing").hidden = list.you === null;
  list.render();
}
