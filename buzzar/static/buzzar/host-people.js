// The host's lists of players and of points.

import { byId, el, show, write } from "../rooms/dom.js";
import { formatNumber, gettext, ngettext } from "../rooms/text.js";
import { act, client, onPress, rowButton, updates } from "./host-client.js";
import { editPlayer } from "./host-player.js";
import * as parts from "./parts.js";

/**
 * @typedef {import("./host-client.js").HostView} HostView
 * @typedef {import("./quiz-client.js").Player & {lag: number | null, hasTeams: boolean, isFinal: boolean}} Row
 */

// Past this round trip, the credit no longer makes up for the lag.
const SLOW_MS = 300;

const { showRows } = parts;
const names = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });
/** @type {Record<string, (one: Row, other: Row) => number>} */
const ORDERS = {
  name: (one, other) => names.compare(one.alias, other.alias),
  points: (one, other) => other.points - one.points,
  lag: (one, other) => (other.lag ?? Number.MAX_VALUE) - (one.lag ?? Number.MAX_VALUE),
};

const finder = byId("find", HTMLInputElement);

/** @param {string} text Equal whatever the case, accents or apostrophe. */
const searchKey = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").replace(/[‘’ʼ]/g, "'").toLowerCase();

/** @param {HostView} view */
export function showPeople({ quiz, players, phones, standings, teams }) {
  const away = phones.filter((lag) => lag === null).length;
  write("headcount", String(players.length));
  write("away", away ? ngettext("%(count)s away", "%(count)s away", away) : "");
  write("lock-label", quiz.locked ? gettext("Unlock") : gettext("Lock"));
  show("edit-teams", !quiz.finished);
  show("nobody", !players.length);
  show("finder", players.length);
  show("team-board", standings.teams.length);
  showRows("team-board", standings.teams, parts.standingRow);

  const wanted = searchKey(finder.value.trim());
  const rows = players
    .map((player, index) => ({ ...player, lag: phones[index], hasTeams: teams.length > 0, isFinal: quiz.finished }))
    .filter(({ alias, team }) => searchKey(`${alias}\n${team}`).includes(wanted))
    .sort(ORDERS[byId("sort", HTMLSelectElement).value]);
  showRows("players", rows, playerRow);
}

/** @param {Row} player */
function playerRow(player) {
  const { id: userId, alias: name, tags, team, points, lag, hasTeams, isFinal } = player;
  const label = el("bdi", {}, [name, ...tags].join(" "));
  const opener = el(
    "button",
    {
      id: `edit-${userId}`,
      className: "name",
      title: gettext("Edit %(name)s", { name }),
      onclick: () => editPlayer(player),
    },
    label,
    hasTeams && el("small", { className: "truncated" }, team || gettext("No team")),
  );
  return el(
    "li",
    {},
    opener,
    lagBadge(lag),
    !isFinal && rowButton(`less-${userId}`, "−", gettext("Take a point from %(name)s", { name }), () =>
      act("decreaseParticipantPoints", { userId }),
    ),
    el("strong", { className: "points" }, formatNumber(points)),
    !isFinal && rowButton(`more-${userId}`, "+", gettext("Give %(name)s a point", { name }), () =>
      act("increaseParticipantPoints", { userId }),
    ),
  );
}

/** @param {number | null} lag */
function lagBadge(lag) {
  if (lag === null)
    return el(
      "span",
      { className: "lag tag warn", title: gettext("The phone is asleep or offline") },
      gettext("away"),
    );
  const text = lag ? gettext("%(lag)s ms", { lag }) : gettext("<5 ms");
  if (lag > SLOW_MS)
    return el("span", { className: "lag tag warn" }, gettext("slow, %(text)s", { text }));
  return el("small", { className: "lag", title: gettext("Round trip to this phone") }, text);
}

/** @param {HostView} view */
export function showLedger({ quiz, ledger }) {
  const mayHavePoints = client.unsent > 0 || ledger.some((entry) => entry.stands);
  byId("undo", HTMLButtonElement).disabled = quiz.finished || !mayHavePoints;
  byId("ledger").dataset.empty = gettext("Every point is listed here, and can be undone.");
  const entries = ledger.filter((entry) => entry.reason !== "undo").reverse();
  const rows = entries.map((entry) => ({ ...entry, id: entry.number, isFinal: quiz.finished }));
  showRows("ledger", rows, ledgerRow);
}

/** @param {import("./host-client.js").Entry & {isFinal: boolean}} entry */
function ledgerRow({ number, round, reason, names, count, amounts, stands, isFinal }) {
  const who = parts.someNames(names.map((name) => name || gettext("Removed player")), count);
  // With a speed bonus, nearly everybody has another amount.
  const ends = amounts.length > 2 ? [amounts[0], amounts[amounts.length - 1]] : amounts;
  const amount = ends.map(parts.signed).join(ends === amounts ? " / " : " … ");
  const why = { right: gettext("right"), wrong: gettext("wrong"), automatic: gettext("automatic") }[reason] ?? gettext("by hand");
  const label = gettext("Undo %(amount)s for %(who)s", { amount, who });
  return el(
    "li",
    { className: stands ? "" : "undone" },
    el("strong", { className: "rank" }, amount),
    el("span", { className: "name truncated" }, who),
    el("small", {}, gettext("Q%(round)s, %(why)s", { round, why })),
    !stands && el("small", {}, gettext("undone")),
    stands && !isFinal && rowButton(`undo-${number}`, "↶", label, () => act("undo", { entry: number })),
  );
}

onPress("lock", () => act("configure", { locked: !client.view.quiz.locked }));
onPress("undo", () => {
  // What is still on its way is not in the list yet, and is what the host means.
  const shown = client.view.ledger.filter((entry) => entry.stands).at(-1);
  act("undo", { entry: client.unsent ? undefined : shown?.number });
});
byId("finder").addEventListener("input", () => updates.dispatchEvent(new Event("change")));
