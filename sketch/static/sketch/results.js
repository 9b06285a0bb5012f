// The end of a game: the standings, the gallery and Play again.

import { contextOf, createCanvas } from "../rooms/canvas.js";
import { byId, el, keyed, refill, show, write } from "../rooms/dom.js";
import { avatarOf } from "../rooms/members.js";
import { root } from "../rooms/room-page.js";
import { formatList, formatNumber, gettext, ngettext, ordinal } from "../rooms/text.js";
import { otherStarter } from "../rooms/waiting-room.js";
import { nameOf } from "./names.js";
import { HEIGHT, Raster, WIDTH } from "./raster.js";

/** @import { MemberList } from "../rooms/members.js" */
/** @import { Exhibit, Mark, View } from "./types.js" */

// A phone has no memory for two dozen pictures at full size.
const GALLERY_SCALE = 0.5;

/** @type {Map<number, HTMLElement>} By turn. */
const figures = new Map();
/** One picture at a time, so that the page stays responsive. */
let loading = Promise.resolve();

/**
 * @param {View} view
 * @param {MemberList} list
 */
export function showResults(view, list) {
  const { players } = view;
  const winners = players.filter(({ points }) => points && points === players[0].points).map(nameOf);
  const heading = ngettext("%(names)s wins!", "%(names)s win!", winners.length, { names: formatList(winners) });
  write("results-heading", winners.length ? heading : gettext("Nobody scored."));
  const rows = players.map((player) => {
    const place = players.findIndex(({ points }) => points === player.points) + 1;
    const member = list.members.get(player.id);
    const row = el(
      "li",
      { className: place === 1 && player.points ? "winner" : "" },
      el("span", { className: "place" }, ordinal(place)),
      member && avatarOf(member),
      el("bdi", { className: "truncated" }, nameOf(player)),
      el("strong", {}, formatNumber(player.points)),
    );
    return keyed(player.id, row);
  });
  refill(byId("standings"), rows);
  showPlayAgain(view, list);
  showGallery(view.gallery);
}

/** @type {(view: View, list: MemberList) => void} */
function showPlayAgain(view, list) {
  const starter = otherStarter(list);
  const missing = view.min_players - [...list.members.values()].filter((member) => member.connected).length;
  show("next-game", !view.is_for_group && list.you);
  show("again", !starter);
  let status = starter ? gettext("Waiting for %(name)s to start the game.", { name: starter.name }) : "";
  if (missing > 0) status = ngettext("%(count)s more player is needed.", "%(count)s more players are needed.", missing);
  write("again-status", status);
  byId("again", HTMLButtonElement).disabled = missing > 0 || view.seconds > 0;
}

/** @param {Exhibit[]} gallery */
function showGallery(gallery) {
  for (const [turn, figure] of figures) {
    if (gallery.some((each) => each.turn === turn)) continue;
    figure.remove();
    figures.delete(turn);
  }
  for (const exhibit of gallery) {
    const figure = figures.get(exhibit.turn) ?? byId("gallery").appendChild(newFigure(exhibit));
    figures.set(exhibit.turn, figure);
    figure.querySelector("small")?.replaceChildren(gettext("by %(name)s", { name: nameOf(exhibit) }));
  }
  show("gallery-section", gallery.length);
}

/** @param {Exhibit} exhibit */
function newFigure({ turn, drawer, word }) {
  const canvas = createCanvas(WIDTH * GALLERY_SCALE, HEIGHT * GALLERY_SCALE);
  canvas.setAttribute("role", "img");
  canvas.setAttribute("aria-label", gettext("A drawing of “%(word)s”", { word }));
  const caption = el("figcaption", {}, el("strong", {}, el("bdi", {}, word)), el("small", { className: "truncated" }));
  const figure = el("figure", {}, canvas, caption);
  figure.dataset.member = drawer;
  loading = loading.then(async () => {
    try {
      const response = await fetch(`${root.dataset.url}pictures/${turn}`, { headers: { Accept: "application/json" } });
      /** @type {Mark[]} */
      const marks = await response.json();
      figure.hidden = marks.length === 0;
      paint(canvas, marks);
    } catch {
      // The next view, which a new connection brings, tries again.
      figure.remove();
      figures.delete(turn);
    }
  });
  return figure;
}

/** @type {(canvas: HTMLCanvasElement, marks: Mark[]) => void} */
function paint(canvas, marks) {
  const raster = new Raster();
  raster.repaint(marks);
  const full = createCanvas(WIDTH, HEIGHT, (context) => raster.copyTo(context));
  contextOf(canvas).drawImage(full, 0, 0, canvas.width, canvas.height);
  // Safari frees a canvas late, and has a limit on them all.
  full.width = 0;
}
