// The big screen. It only watches, and is sent no hidden answer.

import { byId, el, onClick, show, write } from "../rooms/dom.js";
import { claimSeat } from "../rooms/room-page.js";
import { gettext, ngettext } from "../rooms/text.js";
import { FittedList, PagedList } from "./projector-list.js";
import { QuizClient } from "./quiz-client.js";
import * as parts from "./parts.js";
import { play } from "./sound.js";

/**
 * @typedef {import("./quiz-client.js").View & {
 *   newest: string[],
 *   counts: {players: number, buzzes: number, answers: number},
 *   buzzes: import("./quiz-client.js").Buzz[],
 *   answers: import("./quiz-client.js").Revealed[],
 * }} ProjectorView
 */

const PAGE_MS = 7000;
const BUZZES_SHOWN = 5;
const LEADERS_SHOWN = 8;
const STEPS = [1, 2, 3];
// In characters. Longer texts get smaller type.
const LONG_NAME = 20;
const LONG_TEXT = 65;
const ESSAY_TEXT = 150;
const SIZES = ["large", "medium", "small"];

const newestList = new FittedList("newest", nameRow);
const buzzList = new FittedList("buzzes", buzzRow);
const leaderList = new FittedList("leaders", parts.standingRow);
const answerList = new PagedList("answers", answerCard, ["huge", ...SIZES]);
const teamBoard = new PagedList("team-board", parts.standingRow, SIZES);
const board = new PagedList("board", parts.standingRow, SIZES);
const runnersUp = new PagedList("runners-up", parts.standingRow);
const stepLists = STEPS.map((rank) => new PagedList(`step-${rank}-names`, nameRow, SIZES));
const pagedLists = [answerList, teamBoard, board, runnersUp, ...stepLists];

/** @type {QuizClient<ProjectorView>} */
const client = new QuizClient("projector", render, { getTicket: () => claimSeat(true) });
/** @type {Record<string, (view: ProjectorView) => void>} */
const slides = { join: showJoin, round: showRound, scores: showScores, podium: showResult };
let lastTurn = "";
let lastScene = "";
let pageTimer = 0;

function render() {
  const { quiz, turn, round } = client.view;
  const current = quiz.finished && quiz.slide !== "scores" ? "podium" : quiz.slide;
  const scene = JSON.stringify([current, round.serial, round.hidden]);
  if (scene !== lastScene) showFirstPages();
  lastScene = scene;
  for (const name of Object.keys(slides)) show(`slide-${name}`, name === current);
  slides[current](client.view);

  const thisTurn = JSON.stringify([round.serial, turn]);
  if (turn && thisTurn !== lastTurn) play(turn.won ? "right" : "buzz");
  lastTurn = thisTurn;
}

function showFirstPages() {
  for (const list of pagedLists) list.first = 0;
  clearInterval(pageTimer);
  pageTimer = setInterval(() => {
    for (const list of pagedLists) list.turnPage();
    render();
  }, PAGE_MS);
}

/** @param {string} text */
function lengthClass({ length }) {
  if (length > ESSAY_TEXT) return "essay";
  return length > LONG_TEXT ? "long" : "";
}

/** @param {string} name */
function nameRow(name) {
  return el("li", {}, el("bdi", {}, name));
}

/** @param {ProjectorView} view */
function showJoin({ quiz, counts, newest }) {
  show("join-locked", quiz.locked);
  const headcount = ngettext("%(count)s player is in", "%(count)s players are in", counts.players);
  write("headcount", counts.players ? headcount : gettext("Who will be first?"));
  newestList.show([...newest].reverse());
}

/** @param {ProjectorView} view */
function showRound(view) {
  const { quiz, round, buzzes, answers, counts, turn } = view;
  write("round-name", parts.roundName(round));
  write("question", round.question);
  byId("question").dataset.length = lengthClass(round.question);

  const [title, detail, tone] = headline(view);
  show("headline", !answers.length);
  write("headline-title", title);
  write("headline-detail", detail);
  byId("headline").dataset.tone = tone;
  byId("headline").classList.toggle("long", title.length > LONG_NAME);

  const first = Math.max(0, buzzes.findIndex((buzz) => buzz.id === turn?.id) - 1);
  show("buzzes-more", buzzes.length);
  show("answers-page", answers.length);
  buzzList.show(buzzes.slice(first, first + BUZZES_SHOWN));
  const more = counts.buzzes - first - buzzList.shown;
  write("buzzes-more", more > 0 ? gettext("and %(more)s more", { more }) : "");
  show("answers", answers.length);
  answerList.show(answers);

  show("late-join", !quiz.locked);
  leaderList.show(parts.contenders(view).slice(0, LEADERS_SHOWN));
}

/** @param {ProjectorView} view */
function headline({ round, turn, counts }) {
  if (!round.played) return [gettext("Get ready"), "", ""];
  if (round.type === "Question") {
    const tally = gettext("%(answers)s of %(players)s answered", counts);
    return [
      tally,
      round.open ? gettext("Type your answer on your phone") : gettext("Answers are closed"),
      round.open ? "open" : "",
    ];
  }
  if (turn)
    return turn.won
      ? [turn.alias, gettext("got it right!"), "right"]
      : [turn.alias, gettext("is answering"), "turn"];
  if (!round.open) return [gettext("Buzzers are closed"), "", ""];
  return [gettext("Buzz now!"), counts.buzzes ? gettext("It is still open") : "", "open"];
}

/** @param {import("./quiz-client.js").Buzz} buzz */
function buzzRow({ place, alias, gap, close, mark }) {
  return el(
    "li",
    { className: parts.markClass(mark) },
    el("span", { className: "rank" }, String(place)),
    el("bdi", { className: "name" }, alias),
    close && place === 2 && el("span", { className: "tag" }, gettext("photo finish")),
    parts.markBadge(mark),
    el("span", { className: "points" }, place > 1 && parts.gap(gap)),
  );
}

/** @param {import("./quiz-client.js").Revealed} group */
function answerCard({ text, count, names = [], mark }) {
  return el(
    "li",
    { className: `${parts.markClass(mark)} ${lengthClass(text)}` },
    el("strong", { dir: "auto" }, text),
    el(
      "p",
      {},
      parts.markBadge(mark),
      count > 1 && el("b", {}, `×${count}`),
      el("span", { className: "muted" }, parts.someNames(names, count)),
    ),
  );
}

/** @param {ProjectorView} view */
function showScores({ standings }) {
  show("teams", standings.teams.length);
  teamBoard.show(standings.teams);
  board.show(standings.players);
}

/** @param {ProjectorView} view Those who tie share a step. */
function showResult(view) {
  const standings = parts.contenders(view);
  const others = standings.filter((each) => each.rank > STEPS.length);
  show("others", others.length);
  runnersUp.show(others);
  const steps = STEPS.map((rank) => standings.filter((each) => each.rank === rank));
  byId("podium").classList.toggle("crowded", steps.some((step) => step.length > 1));
  // Each step's width depends on all of them, so the names are fitted last.
  steps.forEach((step, index) => {
    show(`step-${index + 1}`, step.length);
    byId(`step-${index + 1}`).classList.toggle("shared", step.length > 1);
    write(`step-${index + 1}-points`, step.length ? parts.pointsText(step[0].points) : "");
  });
  steps.forEach((step, index) => stepLists[index].show(step.map((each) => each.name)));
}

addEventListener("resize", () => client.onChange());
/* eslint-disable browsers/scripts -- the button is hidden where there is no full screen */
show("fullscreen", document.fullscreenEnabled);
onClick("fullscreen", () => document.documentElement.requestFullscreen());
/* eslint-enable browsers/scripts */
parts.runTimer(client);
parts.keepAwake();
