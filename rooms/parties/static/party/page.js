// A party's own page, where its members are between games.

import { byId, el, keyed, onClick, refill, show, toast, write } from "../rooms/dom.js";
import { post } from "../rooms/http.js";
import { avatarOf } from "../rooms/members.js";
import { RoomPage, root } from "../rooms/room-page.js";
import { gettext, ngettext } from "../rooms/text.js";
import { gameCard, games } from "./games.js";
import { Stage } from "./stage.js";
import { partyIcon, standingRows } from "./standings.js";
import { destination } from "./view.js";

/**
 * @import { Member } from "../rooms/members.js"
 * @import { Party } from "./view.js"
 */

/** Long enough to read which game it is. */
const ANNOUNCE_MS = 1200;

/** @type {Party | undefined} */
let party;
let nextPage = "";
let moveTimer = 0;
let chosenMember = "";

const room = new RoomPage(receive, { getTicket, onError, joinLog: "chat-log" });
const { list } = room;
const stage = new Stage(list, send);
list.onRender(render);

/** @param {object} command */
function send(command) {
  room.request(JSON.stringify(command)).catch((error) => room.socket.state !== "closed" && toast(error.message));
}

/** The site's cookie finds this player's seat. A newcomer gives a name. */
async function getTicket() {
  const url = `${root.dataset.url}party/seat`;
  return (await post(url)) ?? askForName(url);
}

/** @param {string} url */
async function askForName(url) {
  const form = byId("member-form", HTMLFormElement);
  [party, form.hidden] = [undefined, false];
  for (const id of ["party", "leave-party", "connection"]) show(id, false);
  form.querySelector("input")?.focus();
  const ticket = await new Promise((resolve) => {
    form.onsubmit = (event) => {
      event.preventDefault();
      post(url, fieldsOf(form)).then(resolve, (error) => write("member-error", error.message));
    };
  });
  form.hidden = true;
  show("connection", true);
  return ticket;
}

/** @param {HTMLFormElement} form */
const fieldsOf = (form) => Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value)]));

/** @param {{code: string}} error */
function onError({ code }) {
  if (room.socket.state === "closed") moveTo("");
  if (code === "goodbye") location.replace(byId("leave-party").dataset.next ?? "");
}

/** @param {Party} view */
function receive(view) {
  const isNewScene = view.vote && !party?.vote;
  party = view;
  const place = destination(view, list.you ?? "");
  const path = place && (place.watches ? `party/watch/${place.room.id}` : `../${place.room.id}/`);
  moveTo(path ? `${root.dataset.url}${path}` : "");
  if (isNewScene || path) scrollTo(0, 0);
  stage.setTimer(view);
  list.render();
}

/**
 * Each page replaces the last, so that Back leaves the party's pages and is not sent forward again.
 * @param {string} url Empty to stay.
 */
function moveTo(url) {
  if (url === nextPage) return;
  nextPage = url;
  clearTimeout(moveTimer);
  if (url) moveTimer = setTimeout(() => location.replace(url), ANNOUNCE_MS);
}

function render() {
  if (!party) return;
  const { current, vote, queue, seconds_left: seconds } = party;
  const leads = party.leader === list.you;
  const isIdle = !current && !vote && !party.shows_podium;
  for (const id of ["party", "leave-party"]) show(id, true);
  stage.render(party);

  write("standings-heading", party.games_played ? gettext("Standings") : gettext("Who is here"));
  refill(byId("standings"), standingRows(party, list, (member) => leads && memberButton(member)));
  refill(byId("screens"), [...list.watchers.values()].map((screen) => screenRow(screen, leads)));
  for (const id of ["screens", "screens-heading"]) show(id, list.watchers.size);

  show("picker", leads && isIdle);
  refill(byId("games"), Object.keys(games).map(pickerCard));
  show("show-podium", party.games_played);
  show("start-queue", leads && isIdle && queue.length);
  write("start-queue", seconds === null ? gettext("Start the queue") : gettext("Start now"));
  show("cancel", leads && seconds !== null);
  write("cancel", vote ? gettext("Cancel the vote") : gettext("Wait"));
  show("step-in", current?.stepped_out.includes(list.you ?? ""));
  show("end-game", leads && current && !nextPage);
  show("play-on", leads && party.shows_podium);
  for (const id of ["lock-party", "ask-to-close"]) show(id, leads);
  write("lock-party", isLocked() ? gettext("Unlock the party") : gettext("Lock the party"));
}

const isLocked = () => !byId("locked-tag").hidden;

/** @param {string} slug */
function pickerCard(slug) {
  const { min, max } = games[slug];
  const here = [...list.members.values()].filter(({ connected }) => connected).length;
  const rooms = Math.min(Math.ceil(here / max), Math.floor(here / min));
  let note = gettext("Everybody together");
  if (here < min) note = ngettext("Needs %(count)s player", "Needs %(count)s players", min);
  else if (rooms > 1) note = ngettext("In %(count)s room", "In %(count)s rooms", rooms);
  else if (here > max) note = ngettext("%(count)s player at a time", "%(count)s players at a time", max);
  const onclick = () => byId(`pick-${slug}`, HTMLDialogElement).showModal();
  return keyed(slug, el("li", {}, gameCard(slug, { onclick, disabled: here < min }, el("span", {}, note))));
}

/** @type {(screen: Member, leads: boolean) => HTMLElement} */
function screenRow(screen, leads) {
  const name = el("span", { className: "person" }, el("bdi", { className: "name" }, screen.name));
  return keyed(screen.id, el("li", {}, avatarOf(screen), name, leads && memberButton(screen)));
}

/** @param {Member} member */
function memberButton({ id, name, connected }) {
  if (id === list.you) return el("span", { className: "spacer" });
  const onclick = () => {
    chosenMember = id;
    write("member-menu-name", name);
    show("pass-lead", connected && list.members.has(id));
    byId("member-menu", HTMLDialogElement).showModal();
  };
  return el("button", { className: "icon-button", ariaLabel: gettext("Manage %(name)s", { name }), onclick }, partyIcon("more"));
}

for (const form of document.forms) {
  const { game } = form.dataset;
  if (!game) continue;
  form.onsubmit = ({ submitter }) => send({ type: submitter?.getAttribute("value") ?? "play", game, choices: fieldsOf(form) });
}

/** @type {Record<string, () => object>} */
const commands = {
  "call-vote": () => ({ type: "callvote" }),
  "start-queue": () => ({ type: "startqueue" }),
  cancel: () => ({ type: "cancel" }),
  "step-in": () => ({ type: "stepout", game: party?.current?.id, out: false }),
  "end-game": () => ({ type: "endgame", game: party?.current?.id }),
  "show-podium": () => ({ type: "podium", shown: true }),
  "play-on": () => ({ type: "podium", shown: false }),
  "pass-lead": () => ({ type: "passlead", member: chosenMember }),
  "remove-member": () => ({ type: "remove", member: chosenMember }),
  "lock-party": () => ({ type: "lock", locked: !isLocked() }),
  "leave-party": () => ({ type: "leave" }),
  "close-for-good": () => ({ type: "close" }),
};
// By the second half of a double click, another button may be in its place.
for (const [id, command] of Object.entries(commands)) onClick(id, ({ detail }) => detail < 2 && send(command()));
