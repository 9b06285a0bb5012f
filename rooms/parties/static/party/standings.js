// The rows of the evening's standings.

import { el, keyed, symbol } from "../rooms/dom.js";
import { avatarOf } from "../rooms/members.js";
import { formatNumber, gettext } from "../rooms/text.js";

/**
 * @import { Member, MemberList } from "../rooms/members.js"
 * @import { Party } from "./view.js"
 */

/** @param {string} name A symbol of icons.svg. */
export const partyIcon = (name) => symbol(new URL(`icons.svg#${name}`, import.meta.url), "icon");

/**
 * @param {Party} party
 * @param {MemberList} list
 * @param {(member: Member) => Node | false} [control] For the end of each row.
 */
export function standingRows(party, list, control) {
  const isRanked = party.games_played > 0;
  return party.standings.flatMap(({ id, place, points }) => {
    const member = list.members.get(id);
    if (!member) return [];
    const gained = !party.current && !party.shows_podium && party.last?.points[id];
    const gain = gained ? el("span", { className: "gained" }, `+${formatNumber(gained)}`) : null;
    const leader = gettext("Leader");
    const row = el(
      "li",
      { className: id === list.you ? "own" : "" },
      isRanked && el("span", { className: `place ${points ? `place-${place}` : ""}` }, formatNumber(place)),
      avatarOf(member),
      el(
        "span",
        { className: "person" },
        el("bdi", { className: "name" }, member.name),
        id === party.leader && el("span", { className: "crown", title: leader }, partyIcon("crown"), el("span", { className: "visually-hidden" }, leader)),
        id === list.you && el("span", { className: "tag" }, gettext("you")),
        !member.connected && el("span", { className: "tag away" }, gettext("away")),
      ),
      isRanked && el("span", { className: "score" }, gain, el("strong", { className: "points" }, formatNumber(points))),
      control?.(member),
    );
    return [keyed(id, row)];
  });
}
