// The host's lists of players and of points, and the dialogs that change players and teams.

import { byId, el, onClick, onSubmit, show, write } from "../rooms/dom.js";
import { gettext } from "../rooms/text.js";
import { act, client, confirmed, onPress, rowButton, updates } from "./host-client.js";
import { showLink } from "./host-settings.js";
import * as parts from "./parts.js";

/**
 * @typedef {import("./host-client.js").HostView} HostView
 * @typedef {import("./quiz-client.js").Player & {lag: number | null}} Row
 */

// Past this round trip, the credit no longer makes up for the lag.
const SLOW_MS = 300;
const SEARCH_FROM = 8;

const { showRows } = parts;
const names = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });
/** @type {Record<string, (one: Row, other: Row) => number>} */
const ORDERS = {
  name: (one, other) => names.compare(one.alias, other.alias),
  points: (one, other) => other.points - one.points,
  lag: (one, other) => (other.lag ?? Number.MAX_VALUE) - (one.lag ?? Number.MAX_VALUE),
};

const playerDialog = byId("player", HTMLDialogElement);
const teamsDialog = byId("teams", HTMLDialogElement);
/** @param {string} id */
const input = (id) => byId(id, HTMLInputElement);
/** @type {import("./quiz-client.js").Player} */
let edited;

/** @param {HostView} view */
export function showPeople({ quiz, players, phones, standings }) {
  const away = phones.filter((lag) => lag === null).length;
  write("headcount", String(players.length));
  write("away", away ? gettext("%(away)s away", { away }) : "");
  write("lock-label", quiz.locked ? gettext("Unlock") : gettext("Lock"));
  show("edit-teams", !quiz.finished);
  show("nobody", !players.length);
  show("finder", players.length >= SEARCH_FROM || input("find").value);
  show("team-board", standings.teams.length);
  showRows("team-board", standings.teams, parts.standingRow);

  const wanted = input("find").value.trim().toLowerCase();
  const rows = players
    .map((player, index) => ({ ...player, lag: phones[index] }))
    .filter(({ alias, team }) => `${alias}\n${team}`.toLowerCase().includes(wanted))
    .sort(ORDERS[byId("sort", HTMLSelectElement).value]);
  showRows("players", rows, playerRow);
}

/** @param {Row} player */
function playerRow(player) {
  const { id: userId, alias: name, tags, team, points, lag } = player;
  const label = el("bdi", { className: "truncated" }, [name, ...tags].join(" "));
  const opener = el(
    "button",
    {
      id: `edit-${userId}`,
      className: "name",
      title: gettext("Edit %(name)s", { name }),
      onclick: () => edit(player),
    },
    label,
    team && el("small", { className: "truncated" }, team),
  );
  return el(
    "li",
    {},
    opener,
    lagBadge(lag),
    rowButton(`less-${userId}`, "−", gettext("Take a point from %(name)s", { name }), () =>
      act("decreaseParticipantPoints", { userId }),
    ),
    el("strong", { className: "points" }, String(points)),
    rowButton(`more-${userId}`, "+", gettext("Give %(name)s a point", { name }), () =>
      act("increaseParticipantPoints", { userId }),
    ),
  );
}

/** @param {number | null} lag */
function lagBadge(lag) {
  if (lag === null)
    return el(
      "span",
      { className: "tag warn", title: gettext("The phone is asleep or offline") },
      gettext("away"),
    );
  const text = lag ? gettext("%(lag)s ms", { lag }) : gettext("<5 ms");
  if (lag > SLOW_MS)
    return el("span", { className: "tag warn" }, gettext("slow, %(text)s", { text }));
  return el("small", { className: "lag", title: gettext("Round trip to this phone") }, text);
}

/** @param {HostView} view */
export function showLedger({ quiz, ledger }) {
  const mayHavePoints = client.unsent > 0 || ledger.some((entry) => entry.stands);
  byId("undo", HTMLButtonElement).disabled = quiz.finished || !mayHavePoints;
  byId("ledger").dataset.empty = gettext("Every point is listed here, and can be undone.");
  const entries = ledger.filter((entry) => entry.reason !== "undo").reverse();
  showRows("ledger", entries, ({ number, round, reason, names, count, amounts, stands }) => {
    const [who, amount] = [parts.someNames(names.map((name) => name || gettext("Removed player")), count), amounts.map(parts.signed).join(" / ")];
    const why = { right: gettext("right"), wrong: gettext("wrong") }[reason] ?? gettext("by hand");
    const label = gettext("Undo %(amount)s for %(who)s", { amount, who });
    return el(
      "li",
      { className: stands ? "" : "undone" },
      el("strong", { className: "rank" }, amount),
      el("span", { className: "name truncated" }, who),
      el("small", {}, gettext("Q%(round)s, %(why)s", { round, why })),
      stands
        ? rowButton(`undo-${number}`, "↶", label, () => act("undo", { entry: number }))
        : el("small", {}, gettext("undone")),
    );
  });
}

/** @param {import("./quiz-client.js").Player} player */
function edit(player) {
  const { teams } = client.view;
  edited = player;
  write("player-heading", player.alias);
  write("edit-error", "");
  input("amount").value = "";
  input("edit-alias").value = player.alias;
  input("edit-tags").value = player.tags.join(", ");
  const options = ["", ...teams].map(
    (team) => new Option(team || gettext("No team"), team, false, team === player.team),
  );
  byId("edit-team").replaceChildren(...options);
  show("edit-team-field", teams.length && !client.view.quiz.finished);
  playerDialog.showModal();
}

/**
 * Closes the dialog if the commands succeed, and otherwise says in it why not.
 * @param {HTMLDialogElement} dialog
 * @param {string} errorId
 * @param {([string, object] | false)[]} commands
 */
async function save(dialog, errorId, commands) {
  try {
    for (const command of commands)
      if (command) await client.command(`game.${command[0]}`, command[1]);
    dialog.close();
  } catch (refusal) {
    write(errorId, /** @type {Error} */ (refusal).message);
  }
}

onSubmit("award", () => {
  // At once, since on a slow network a second press would give the points twice.
  playerDialog.close();
  act("addPoints", { userId: edited.id, points: input("amount").valueAsNumber });
});
onSubmit("edit", () => {
  const [userId, alias, tags] = [edited.id, input("edit-alias").value, input("edit-tags").value];
  const team = byId("edit-team", HTMLSelectElement).value;
  save(playerDialog, "edit-error", [
    alias !== edited.alias && ["renameParticipant", { userId, alias }],
    tags !== edited.tags.join(", ") && ["changeParticipantTags", { userId, tags: tags.split(",") }],
    team !== edited.team && ["assignTeam", { userId, team }],
  ]);
});
onClick("move", () => {
  const heading = gettext("Move %(name)s to a new phone", { name: edited.alias });
  const text = gettext(
    "Scan this with the new phone, or type the code at %(address)s. It works once, for ten minutes.",
    { address: "{}" },
  );
  showLink("move-code", heading, text, { userId: edited.id });
});
onClick("ask-remove", async () => {
  const { id: userId, alias: name } = edited;
  playerDialog.close();
  const text = gettext("Their points go with them. Lock the room to keep them from joining again.");
  if (await confirmed(gettext("Remove %(name)s?", { name }), text, gettext("Remove")))
    act("removeParticipant", { userId });
});

onClick("edit-teams", () => {
  byId("team-names", HTMLTextAreaElement).value = client.view.teams.join("\n");
  write("teams-error", "");
  teamsDialog.showModal();
});
onSubmit("teams-form", () => {
  const teams = byId("team-names", HTMLTextAreaElement)
    .value.split("\n")
    .filter((team) => team.trim());
  save(teamsDialog, "teams-error", [
    ["setTeams", { teams }],
    input("deal").checked && teams.length > 0 && ["dealTeams", {}],
  ]);
});

onPress("lock", () => act("configure", { locked: !client.view.quiz.locked }));
onPress("undo", () => {
  // What is still on its way is not in the list yet, and is what the host means.
  const shown = client.view.ledger.filter((entry) => entry.stands).at(-1);
  act("undo", { entry: client.unsent ? undefined : shown?.number });
});
byId("finder").addEventListener("input", () => updates.dispatchEvent(new Event("change")));
