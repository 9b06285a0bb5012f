// The big screen. It only watches, and is sent no hidden answer.

import { byId, el, onClick, show, write } from "../rooms/dom.js";
import { claimSeat, root } from "../rooms/room-page.js";
import { gettext, ngettext } from "../rooms/text.js";
import { renderEachStep, revealedSoFar } from "./bluffs.js";
import { optionClass, optionShape } from "./options.js";
import * as parts from "./parts.js";
import { play } from "./sound.js";
import { runAutopilotStatus } from "./projector-autopilot.js";
import { updateClip } from "./projector-clip.js";
import { FittedList, PagedList, SIZES } from "./projector-list.js";
import { answerList, mediaUrl, showRound } from "./projector-round.js";
import { QuizClient } from "./quiz-client.js";

/**
 * @typedef {import("./quiz-client.js").View & {
 *   audio: string,
 *   hasClips: boolean,
 *   newest: string[],
 *   counts: {players: number, buzzes: number, answers: number},
 *   buzzes: import("./quiz-client.js").Buzz[],
 *   answers: import("./quiz-client.js").Revealed[],
 * }} ProjectorView
 */

const PAGE_MS = 7000;
const STEPS = [1, 2, 3];
const SHAPES = 6;
const CONFETTI = 48;
const LONG_TITLE = 24;
const LONG_WORD = /\S{13}/;
// More names than this on one step leave less room for the podium's blocks.
const CROWDED_STEP = 2;

let topScore = 0;
const newestList = new FittedList("newest", nameRow);
const teamBoard = new PagedList("team-board", scoreRow, SIZES);
const board = new PagedList("board", scoreRow, SIZES);
const runnersUp = new PagedList("runners-up", parts.standingRow);
const stepLists = STEPS.map((rank) => new PagedList(`step-${rank}-names`, nameRow, SIZES));
const pagedLists = [answerList, teamBoard, board, runnersUp, ...stepLists];

/** @type {QuizClient<ProjectorView>} */
const client = new QuizClient("projector", render, { getTicket: () => claimSeat(true) });
/** @type {Record<string, (view: ProjectorView) => void>} */
const slides = {
  join: showJoin,
  title: showTitle,
  round: (view) => showRound(view, revealedSoFar(view.solution, client)),
  scores: showScores,
  podium: showResult,
};
let lastTurn = "";
let lastScene = "";
let lastSlide = "";
let pageTimer = 0;

function render() {
  const { quiz, turn, round, pack, prepared } = client.view;
  const current = quiz.finished && quiz.slide !== "scores" ? "podium" : quiz.slide;
  const scene = JSON.stringify([current, round.serial, round.hidden]);
  if (scene !== lastScene) showFirstPages();
  lastScene = scene;
  for (const name of Object.keys(slides)) show(`slide-${name}`, name === current);
  const hasOwnCode = current === "join" || (current === "round" && !prepared);
  show("bar-code", pack && !hasOwnCode && !quiz.locked && !quiz.finished);
  playClip(current === "join");
  if (!round.deadline) showTimeLeft(0);
  slides[current](client.view);

  const thisTurn = JSON.stringify([round.serial, turn]);
  if (turn && thisTurn !== lastTurn) play(turn.won ? "right" : "buzz");
  else if (current === "podium" && lastSlide !== "podium") play("right");
  [lastTurn, lastSlide] = [thisTurn, current];
}

/** @param {boolean} isBeforeStart */
function playClip(isBeforeStart) {
  const { round, turn, audio, hasClips, counts } = client.view;
  const left = client.secondsLeft();
  updateClip({
    url: round.skipped ? "" : mediaUrl(audio),
    serial: round.serial,
    shouldPlay: round.open && !turn,
    elapsed: left === null || counts.buzzes ? 0 : round.seconds - left,
    expectsClips: hasClips && isBeforeStart,
  });
}

/** @param {number} seconds */
function showTimeLeft(seconds) {
  byId("time-bar").style.setProperty("--left", String(Math.min(1, seconds / (client.view.round.seconds || 1))));
}

function showFirstPages() {
  for (const list of pagedLists) list.first = 0;
  clearInterval(pageTimer);
  pageTimer = setInterval(() => {
    for (const list of pagedLists) list.turnPage();
    render();
  }, PAGE_MS);
}

/** @param {string} name */
function nameRow(name) {
  return el("li", { className: LONG_WORD.test(name) ? "long" : "" }, el("bdi", {}, name));
}

/** @param {ProjectorView} view */
function showJoin({ quiz, counts, newest, pack }) {
  show("pack-name", pack);
  if (pack) {
    const title = pack.title && pack.title !== quiz.title ? `\u2068${pack.title}\u2069 · ` : "";
    write("pack-name", title + ngettext("%(count)s question", "%(count)s questions", pack.total));
  }
  show("join-locked", quiz.locked);
  const headcount = ngettext("%(count)s player is in", "%(count)s players are in", counts.players);
  write("headcount", counts.players ? headcount : gettext("Who will be first?"));
  newestList.show([...newest].reverse());
}

/** @param {ProjectorView} view */
function showTitle({ pack }) {
  write("section-name", pack?.section ?? "");
  byId("section-name").classList.toggle("long", (pack?.section.length ?? 0) > LONG_TITLE);
}

/** @param {import("./quiz-client.js").Standing} standing */
function scoreRow(standing) {
  const row = parts.standingRow(standing);
  row.style.setProperty("--share", `${(Math.max(0, standing.points) / topScore) * 100}%`);
  if (standing.points > 0) row.dataset.rank = String(standing.rank);
  return row;
}

/** @param {ProjectorView} view */
function showScores({ standings, pack, round, quiz }) {
  const number = !round.skipped && !round.hidden && !quiz.finished && pack?.number;
  const after = number && gettext("Scores after question %(number)s of %(total)s", { number, total: pack.total });
  write("scores-heading", after || gettext("Scores"));
  show("teams", standings.teams.length);
  topScore = Math.max(1, standings.teams[0]?.points ?? 0);
  teamBoard.show(standings.teams);
  topScore = Math.max(1, standings.players[0]?.points ?? 0);
  board.show(standings.players);
}

/** @param {ProjectorView} view Those who tie share a step. */
function showResult(view) {
  const standings = parts.contenders(view);
  const others = standings.filter((each) => each.rank > STEPS.length);
  show("others", others.length);
  runnersUp.show(others);
  const steps = STEPS.map((rank) => standings.filter((each) => each.rank === rank));
  write("podium-cheer", steps[0].length > 1 ? gettext("Joint winners!") : steps[0].length ? gettext("We have a winner!") : "");
  byId("podium").classList.toggle("crowded", steps.some((step) => step.length > CROWDED_STEP));
  // Each step's width depends on all of them, so the names are fitted last.
  steps.forEach((step, index) => {
    show(`step-${index + 1}`, step.length);
    byId(`step-${index + 1}`).classList.toggle("shared", step.length > 1);
    write(`step-${index + 1}-points`, step.length ? parts.pointsText(step[0].points) : "");
  });
  steps.forEach((step, index) => stepLists[index].show(step.map((each) => each.name)));
}

/** @param {number} index */
function decoration(index) {
  const piece = el("span", { className: optionClass(index % SHAPES) }, optionShape(index % SHAPES));
  piece.style.setProperty("--index", String(index));
  for (const name of ["--x", "--y"]) piece.style.setProperty(name, String(Math.random()));
  return piece;
}

byId("title-shapes").append(...Array.from({ length: SHAPES }, (_, index) => decoration(index)));
byId("confetti").append(...Array.from({ length: CONFETTI }, (_, index) => decoration(index)));
addEventListener("resize", () => client.onChange());
new ResizeObserver(([{ contentRect }]) => {
  root.style.setProperty("--notices-height", `${contentRect.height}px`);
  client.onChange();
}).observe(byId("announcements"));
/* eslint-disable browsers/scripts -- the button is hidden where there is no full screen */
show("fullscreen", document.fullscreenEnabled);
onClick("fullscreen", () => document.documentElement.requestFullscreen());
/* eslint-enable browsers/scripts */
parts.runTimer(client, showTimeLeft);
runAutopilotStatus(client);
renderEachStep(client, render);
parts.keepAwake();
