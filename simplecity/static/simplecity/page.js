// A city's page: ties the socket to the map, the figures and the controls.

import { byId, el } from "../rooms/dom.js";
import { hueOf } from "../rooms/members.js";
import { RoomPage } from "../rooms/room-page.js";
import { ngettext } from "../rooms/text.js";
import { Builder } from "./builder.js";
import { City, ROAD } from "./city.js";
import { Commands } from "./commands.js";
import { Controls } from "./controls.js";
import { cheer, showFigures } from "./dashboard.js";
import { listenToKeys, listenToPointers } from "./input.js";
import { Inspector } from "./inspector.js";
import { MapView } from "./view.js";

const canvas = byId("map", HTMLCanvasElement);
const city = new City();
const view = new MapView(canvas, city);

const room = new RoomPage((message) => {
  if (message.type === "city") showNews(message);
  if (message.type === "reply") commands.hear(message);
  if (message.type === "overlay") {
    city.applyOverlay(message);
    view.redraw();
  }
});
/** @type {Commands} */
const commands = new Commands((line) => room.socket.send(line));
const builder = new Builder(view, commands);
const inspector = new Inspector(builder);
builder.onChange = () => inspector.refresh();
const controls = new Controls(builder);
listenToPointers(canvas, builder);
listenToKeys(canvas, builder);

/** @param {any} news */
function showNews(news) {
  const rankBefore = city.figures.rank;
  const isWhole = "side" in news;
  city.apply(news);
  if (news.welcome) {
    commands.reconnected();
    room.list.details.clear();
    controls.allowBuilding(room.list.you !== null);
    if (city.overlayName) commands.tell("showOverlay", city.overlayName);
  }
  if (isWhole || news.zones || news.levels || news.served) view.mapChanged();
  showBuilders(news);
  byId("no-city").hidden = city.side > 0;
  builder.refresh();
  if (!city.side) return;
  showFigures(city);
  controls.show(news.figures);
  if (isWhole && !city.zones.some(Boolean)) {
    controls.chooseTool(ROAD);
    view.camera.comeCloseEnough();
  }
  if (!isWhole && city.figures.rank > rankBefore) cheer(city.figures.rank);
}

/** @param {{builders?: Record<string, number>, sites?: Record<string, import("./city.js").Area>}} news */
function showBuilders({ builders, sites = {} }) {
  if (!builders) return;
  for (const [id, tiles] of Object.entries(builders)) {
    room.list.details.set(id, [el("small", {}, ngettext("%(count)s tile", "%(count)s tiles", tiles))]);
  }
  room.list.render();
  for (const [id, area] of Object.entries(sites)) {
    const member = room.list.members.get(id);
    if (member && id !== room.list.you) view.signSite(id, { area, name: member.name, hue: hueOf(member) });
  }
}
