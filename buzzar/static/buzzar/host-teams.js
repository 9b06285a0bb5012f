// The host's dialog for teams. Each has a field of its own, so a new name keeps its players.

import { byId, el, onClick, onSubmit, show, write } from "../rooms/dom.js";
import { gettext, ngettext } from "../rooms/text.js";
import { client } from "./host-client.js";
import { someNames } from "./parts.js";

const NAMES_IN_WARNING = 5;

const dialog = byId("teams", HTMLDialogElement);
const newNames = byId("team-names", HTMLTextAreaElement);
const saveButton = byId("save-teams", HTMLButtonElement);
/** @type {Map<number, HTMLInputElement>} By team id. */
let fields = new Map();

/** @param {import("./host-client.js").HostView} view */
export function teamlessWarning({ teams, players }) {
  const teamless = players.filter(({ team }) => !team).sort((one, other) => other.points - one.points);
  if (!teams.length || !teamless.length) return "";
  if (teamless.length === players.length) return gettext("Nobody is in a team, so the result will rank the players.");
  const names = teamless.slice(0, NAMES_IN_WARNING).map(({ alias }) => alias);
  return ngettext(
    "%(names)s has no team, and will not be in the result.",
    "%(names)s have no team, and will not be in the result.",
    teamless.length,
    { names: someNames(names, teamless.length) },
  );
}

/**
 * @param {number} id
 * @param {string} name
 * @param {number} size
 */
function teamRow(id, name, size) {
  // Not `el`, whose type for an input is too complex for tsc.
  const field = document.createElement("input");
  [field.defaultValue, field.ariaLabel] = [name, gettext("Name of team %(name)s", { name })];
  fields.set(id, field);
  const headcount = el("small", {}, ngettext("%(count)s player", "%(count)s players", size));
  return el("div", { className: "row" }, field, headcount);
}

onClick("edit-teams", () => {
  const { teams, players } = client.view;
  fields = new Map();
  const rows = teams.map(({ id, name }) => teamRow(id, name, players.filter(({ team }) => team === name).length));
  byId("team-fields").replaceChildren(...rows);
  show("present-teams", rows.length);
  newNames.value = "";
  write("teams-error", "");
  dialog.showModal();
});

onSubmit("teams-form", async () => {
  // From the view, so that what another host has changed meanwhile stays.
  const kept = client.view.teams.map(({ id, name }) => {
    const field = fields.get(id);
    return { id, name: field && field.value !== field.defaultValue ? field.value : name };
  });
  // A plain comma stays, as in "Tom, Dick and Harry".
  const added = newNames.value.split(/[\n，、､]/);
  const teams = [...kept, ...added.map((name) => ({ name }))].filter(({ name }) => name.trim());
  saveButton.disabled = true;
  try {
    await client.command("game.setTeams", { teams });
    if (byId("deal", HTMLInputElement).checked && teams.length) await client.command("game.dealTeams");
    dialog.close();
  } catch (refusal) {
    write("teams-error", /** @type {Error} */ (refusal).message);
  }
  saveButton.disabled = false;
});
