// A city's page: ties the socket to the map, the statistics and the controls.

import { byId, el } from "../rooms/dom.js";
import { hueOf } from "../rooms/members.js";
import { showNotice } from "../rooms/notices.js";
import { RoomPage } from "../rooms/room-page.js";
import { gettext, ngettext } from "../rooms/text.js";
import { Builder } from "./builder.js";
import { City, ROAD } from "./city.js";
import { Commands, showError } from "./commands.js";
import { Controls } from "./controls.js";
import { showRankUp, showStats } from "./dashboard.js";
import { listenToKeys, listenToMouse } from "./input.js";
import { Inspector } from "./inspector.js";
import { number } from "./texts.js";
import { listenToTouch } from "./touch.js";
import { MapView } from "./view.js";

const canvas = byId("map", HTMLCanvasElement);
const city = new City();
const view = new MapView(canvas, city);

const room = new RoomPage((message) => {
  if (message.type === "city") showDelta(message);
  if (message.type === "cleared") showCleared(message);
  if (message.type === "reply") showReply(message);
  if (message.type === "overlay") {
    city.applyOverlay(message);
    view.redraw();
  }
});
const commands = new Commands(room);
const builder = new Builder(view, commands);
const inspector = new Inspector(builder);
const controls = new Controls(builder);
builder.onChange = () => {
  inspector.refresh();
  controls.showActions();
};
for (const listen of [listenToMouse, listenToTouch, listenToKeys]) listen(canvas, builder);

/** @param {{peak: number}} oldCity */
function showCleared({ peak }) {
  builder.cancel();
  const record = ngettext("It reached %(people)s person.", "It reached %(people)s people.", peak, { people: number(peak) });
  showNotice(`${gettext("The room’s creator cleared the old city to start over.")} ${peak ? record : ""}`, "cleared");
}

/** @param {{method: string, text: string}} reply */
function showReply({ method, text }) {
  if (method === "getTile") {
    inspector.showTile(text);
  } else if (text.startsWith("ERR ")) {
    showError(text);
    controls.show(city.stats);
  }
}

/** @param {any} delta */
function showDelta(delta) {
  const rankBefore = city.stats.rank;
  const isSnapshot = "side" in delta;
  city.apply(delta);
  if (delta.undoable) builder.canUndo = delta.undoable.includes(room.list.you);
  if (isSnapshot) {
    room.list.details.clear();
    room.list.render();
  }
  if (delta.welcome) {
    controls.allowBuilding(room.list.you !== null);
    if (city.overlayName) commands.send("showOverlay", city.overlayName);
  }
  if (isSnapshot || delta.zones || delta.levels || delta.served) view.mapChanged();
  showBuilders(delta);
  byId("no-city").hidden = city.side > 0;
  builder.refresh();
  if (!city.side) return;
  showStats(city);
  controls.show(delta.stats);
  if (isSnapshot && !city.zones.some(Boolean)) controls.chooseTool(ROAD);
  if (!isSnapshot && city.stats.rank > rankBefore) showRankUp(city.stats.rank);
}

/** @param {{builders?: Record<string, number>, edits?: Record<string, import("./city.js").Area>}} delta */
function showBuilders({ builders, edits = {} }) {
  if (!builders) return;
  for (const [id, tiles] of Object.entries(builders)) {
    room.list.details.set(id, [el("small", {}, ngettext("%(count)s tile", "%(count)s tiles", tiles))]);
  }
  room.list.render();
  for (const [id, area] of Object.entries(edits)) {
    const member = room.list.members.get(id);
    if (member && id !== room.list.you) view.showEdit(id, { area, name: member.name, hue: hueOf(member) });
  }
}
