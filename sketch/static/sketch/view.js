// The text around the paper.

import { appendToLog, byId, el, keyed, refill, write } from "../rooms/dom.js";
import { clamp } from "../rooms/math.js";
import { closeInvite } from "../rooms/room-page.js";
import { gettext, ngettext } from "../rooms/text.js";
import { DRAWING_MS } from "./rules.js";

/** @import { Room } from "../relay/gamesite.js" */

const HURRY_SECONDS = 10;
const STANDINGS_SHOWN = 3;

const input = byId("chat-text", HTMLInputElement);
let [lastLogged, lastPoints] = ["", ""];

/**
 * @param {Room} room
 * @param {import("../rooms/members.js").MemberList} list
 */
export function showPoints(room, list) {
  const points = room.players.map(({ id, name }) => ({ id, name, count: Number(room.state.points?.[id]) || 0 }));
  // Most changes are lines of the drawing.
  if (JSON.stringify(points) === lastPoints) return;
  lastPoints = JSON.stringify(points);
  list.details = new Map(points.sort((a, b) => b.count - a.count).map(({ id, count }) => [id, [String(count)]]));
  list.render();

  // On a phone the list of players is out of view. This has the leaders, and always yourself.
  const own = points.slice(STANDINGS_SHOWN).filter(({ id }) => id === room.me.id);
  const rows = [...points.slice(0, STANDINGS_SHOWN - own.length), ...own].map(({ id, name, count }) => {
    const isOwn = id === room.me.id;
    const label = el("bdi", { className: "truncated" }, isOwn ? gettext("You") : name);
    return keyed(id, el("li", { className: isOwn ? "own" : "" }, label, el("strong", {}, String(count))));
  });
  refill(byId("points"), rows);
}

export function showGap() {
  note(gettext("The connection broke, so some guesses may be missing. If yours is, send it again."));
}

/** @type {(text: string, memberIds?: string) => void} */
function note(text, memberIds) {
  appendToLog(byId("chat-log"), el("p", { className: "note" }, text), memberIds);
}

/**
 * @param {Room} room
 * @param {{word?: string, hint?: unknown}} known The drawer has the word; the others, a hint.
 */
export function show(room, { word, hint }) {
  const { round } = room.state;
  const phase = round?.phase ?? "waiting";
  const blanks = typeof hint === "string" ? hint.slice(0, 30).replace(/\S/g, "_") : "";
  const letters = blanks.replaceAll(" ", "").length;
  write("task", word ? gettext("Draw:") : task(room, letters));
  write("word", phase === "drawing" ? (word ?? blanks) : (round?.word ?? ""));
  byId("word").classList.toggle("blanks", phase === "drawing" && !word);
  byId("word").ariaHidden = String(phase === "drawing" && !word);

  const seconds = Math.ceil(clamp(round?.ends - room.now(), 0, DRAWING_MS) / 1000);
  write("seconds", String(seconds));
  byId("seconds").hidden = phase !== "drawing";
  byId("seconds").classList.toggle("hurry", seconds <= HURRY_SECONDS);

  const wasDrawing = !byId("tools").hidden;
  byId("tools").hidden = !word;
  byId("chat-form").hidden = Boolean(word) || !room.me.id;
  if (word && !wasDrawing) {
    // The drawer's time is running.
    closeInvite();
    byId("paper").focus({ preventScroll: true });
    for (const id of ["tools", "sketch"]) byId(id).scrollIntoView({ block: "nearest" });
  }
  // On a phone the keyboard would cover the outcome.
  if (!word && wasDrawing && matchMedia("(pointer: fine)").matches) input.focus();

  byId("banner").hidden = phase === "drawing";
  byId("banner").classList.toggle("waiting", phase === "waiting");
  byId("banner-invite").hidden = phase !== "waiting";
  if (phase === "drawing") return;
  const text = phase === "waiting" ? gettext("Sketch needs two players.") : outcome(room);
  write("banner-text", text);
  if (phase === "waiting" || lastLogged === `${round.number}`) return;
  lastLogged = `${round.number}`;
  const named = room.players.filter(({ name }) => text.includes(name)).map(({ id }) => id);
  note(round.word ? `${text} ${gettext("It was “%(word)s”.", { word: round.word })}` : text, named.join(" "));
}

/**
 * @param {Room} room
 * @param {number} letters
 */
function task(room, letters) {
  const { phase = "waiting", drawer, word } = room.state.round ?? {};
  if (phase === "waiting") return gettext("Waiting for players");
  if (phase !== "drawing") return word ? gettext("The word was") : gettext("The round is over");
  const player = room.player(drawer);
  const name = player?.name ?? "";
  if (!player?.connected) return gettext("Waiting for %(name)s to come back", { name });
  if (!letters) return gettext("%(name)s draws", { name });
  return ngettext("%(name)s draws, %(count)s letter", "%(name)s draws, %(count)s letters", letters, { name });
}

/** @param {Room} room */
function outcome(room) {
  const { round, points = {} } = room.state;
  if (round.phase === "over") {
    const best = Math.max(...Object.values(points));
    const names = room.players.filter(({ id }) => points[id] === best).map(({ name }) => name);
    const name = names.join(", ");
    if (name) return ngettext("%(name)s wins the game!", "%(name)s win the game!", names.length, { name });
  }
  const name = room.player(round.winner)?.name;
  return name ? gettext("%(name)s got it!", { name }) : gettext("Nobody got it.");
}
