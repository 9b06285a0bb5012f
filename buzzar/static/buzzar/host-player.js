// The host's dialog for one player.

import { byId, onClick, onSubmit, show, toast, write } from "../rooms/dom.js";
import { gettext, splitList } from "../rooms/text.js";
import { act, client, confirmed } from "./host-client.js";
import { showLink } from "./host-settings.js";

/** @typedef {import("./quiz-client.js").Player} Player */

const dialog = byId("player", HTMLDialogElement);
const [amount, alias, tags] = ["amount", "edit-alias", "edit-tags"].map((id) => byId(id, HTMLInputElement));
const team = byId("edit-team", HTMLSelectElement);
/** @type {Player} */
let edited;
/** @type {Map<HTMLElement, string>} What the fields held at first, so that only changes are sent. */
let initial = new Map();

/** @param {Player} player */
export function editPlayer(player) {
  const { teams, quiz } = client.view;
  edited = player;
  write("player-heading", player.alias);
  write("edit-error", "");
  [amount.value, alias.value, tags.value] = ["", player.alias, player.tags.join(", ")];
  team.replaceChildren(
    new Option(gettext("No team"), "0"),
    ...teams.map(({ id, name }) => new Option(name, String(id), false, name === player.team)),
  );
  initial = new Map([amount, alias, tags, team].map((field) => [field, field.value]));
  show("amount-field", !quiz.finished);
  show("edit-team-field", teams.length && !quiz.finished);
  dialog.showModal();
}

/**
 * Opens the dialog again with what was refused.
 * @param {Player} player
 * @param {HTMLInputElement | HTMLSelectElement} field
 * @param {string} value
 * @param {Error} refusal
 */
function reopen(player, field, value, { message }) {
  const current = client.view.players.find(({ id }) => id === player.id);
  const isOpen = dialog.open && edited.id === player.id;
  if (!current || (!isOpen && document.querySelector("dialog[open]"))) return toast(message);
  if (!isOpen) editPlayer(current);
  field.value = value;
  write("edit-error", message);
}

onSubmit("edit", () => {
  // At once, since on a slow network a second press would give the points twice.
  dialog.close();
  const player = edited;
  const commands = /** @type {const} */ ([
    [amount, "addPoints", { points: amount.valueAsNumber }],
    [alias, "renameParticipant", { alias: alias.value }],
    [tags, "changeParticipantTags", { tags: splitList(tags.value) }],
    [team, "assignTeam", { team: Number(team.value) }],
  ]);
  for (const [field, command, payload] of commands) {
    const { value } = field;
    if (value === initial.get(field)) continue;
    client.command(`game.${command}`, { userId: player.id, ...payload }).catch((why) => reopen(player, field, value, why));
  }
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
  dialog.close();
  const text = gettext("Their points go with them. Lock the room to keep them from joining again.");
  if (await confirmed(gettext("Remove %(name)s?", { name }), text, gettext("Remove")))
    act("removeParticipant", { userId });
});
