// The big screen: the code, the standings, and the game where it has a page that gives nothing away.

import { byId, el, refill, show } from "../rooms/dom.js";
import { claimSeat, RoomPage, root } from "../rooms/room-page.js";
import { titleOf } from "./games.js";
import { Stage } from "./stage.js";
import { standingRows } from "./standings.js";
import { roomToWatch } from "./view.js";

const ROWS = 16;
const PAGE_MS = 7000;

/** @type {import("./view.js").Party | undefined} */
let party;
/** @type {HTMLIFrameElement | undefined} */
let frame;
let turns = 0;

const { list } = new RoomPage(receive, { getTicket: () => claimSeat(true) });
const stage = new Stage(list);
list.onRender(render);
setInterval(() => (turns++, list.render()), PAGE_MS);

/** @param {import("./view.js").Party} view */
function receive(view) {
  party = view;
  showGame(view.current);
  stage.setTimer(view);
  list.render();
}

/** @param {import("./view.js").Game | null} game */
function showGame(game) {
  const room = game?.has_screen ? roomToWatch(game) : undefined;
  const src = room && `${root.dataset.url}party/screen/${room.id}`;
  if (src === frame?.getAttribute("src")) return;
  // A new frame each time, since another address in the same one would add to the history.
  frame?.remove();
  frame = game && src ? byId("screen-main").appendChild(el("iframe", { src, title: titleOf(game.game) })) : undefined;
  show("party-stage", !frame);
}

function render() {
  if (!party) return;
  stage.render(party);
  const rows = standingRows(party, list);
  const first = (turns % Math.max(1, Math.ceil(rows.length / ROWS))) * ROWS;
  byId("standings").style.setProperty("--rows", String(Math.min(ROWS, rows.length)));
  byId("standings").classList.toggle("crowded", rows.length >= ROWS / 2);
  refill(byId("standings"), rows.slice(first, first + ROWS));
}
