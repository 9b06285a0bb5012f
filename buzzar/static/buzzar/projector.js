// The big screen. It only watches, and is sent no hidden answer.

import { byId, el, onClick, show, write } from "../rooms/dom.js";
import { claimSeat } from "../rooms/room-page.js";
import { gettext, ngettext } from "../rooms/text.js";
import { QuizClient } from "./quiz-client.js";
import * as parts from "./parts.js";
import { play } from "./sound.js";

/**
 * @typedef {import("./quiz-client.js").View & {
 *   newest: string[],
 *   counts: {players: number, ranked: number, buzzes: number, answers: number, groups: number},
 *   buzzes: import("./quiz-client.js").Buzz[],
 *   answers: import("./quiz-client.js").Revealed[],
 * }} ProjectorView
 */

const BUZZES_SHOWN = 5;
const LEADERS_SHOWN = 8;
const ANSWERS_SHOWN = 15;
const FEW_ANSWERS = 6;
const RUNNERS_UP = 6;
const BOARD_ROWS = 11;
const TEAM_ROWS = 4;
const BOARD_COLUMNS = 4;
const FEW_PLAYERS = 7;
const LONG_QUESTION = 65;
const ESSAY_QUESTION = 150;

const { showRows } = parts;
/** @type {QuizClient<ProjectorView>} */
const client = new QuizClient("projector", render, { getTicket: () => claimSeat(true) });
/** @type {Record<string, (view: ProjectorView) => void>} */
const slides = { join: showJoin, round: showRound, scores: showScores, podium: showResult };
let lastTurn = "";

function render() {
  const { quiz, turn, round } = client.view;
  const current = quiz.finished && quiz.slide !== "scores" ? "podium" : quiz.slide;
  for (const name of Object.keys(slides)) show(`slide-${name}`, name === current);
  slides[current](client.view);

  const thisTurn = JSON.stringify([round.serial, turn]);
  if (turn && thisTurn !== lastTurn) play(turn.won ? "right" : "buzz");
  lastTurn = thisTurn;
}

/** @param {ProjectorView} view */
function showJoin({ quiz, counts, newest }) {
  show("join-locked", quiz.locked);
  const headcount = ngettext("%(count)s player is in", "%(count)s players are in", counts.players);
  write("headcount", counts.players ? headcount : gettext("Who will be first?"));
  showRows("newest", [...newest].reverse(), (name) => el("li", {}, el("bdi", {}, name)));
}

/** @param {ProjectorView} view */
function showRound(view) {
  const { quiz, round, buzzes, answers, counts, turn } = view;
  write("round-name", parts.roundName(round));
  write("question", round.question);
  const { length } = round.question;
  byId("question").dataset.length =
    length > ESSAY_QUESTION ? "essay" : length > LONG_QUESTION ? "long" : "";

  const [title, detail, tone] = headline(view);
  show("headline", !answers.length);
  write("headline-title", title);
  write("headline-detail", detail);
  byId("headline").dataset.tone = tone;

  const first = Math.max(0, buzzes.findIndex((buzz) => buzz.id === turn?.id) - 1);
  showRows("buzzes", buzzes.slice(first, first + BUZZES_SHOWN), buzzRow);
  showRows("answers", answers.slice(0, ANSWERS_SHOWN), answerCard);
  byId("answers").classList.toggle("many", answers.length > FEW_ANSWERS);
  const more = Math.max(counts.buzzes - first - BUZZES_SHOWN, counts.groups - ANSWERS_SHOWN);
  write("more", more > 0 ? gettext("and %(more)s more", { more }) : "");

  showRows("leaders", parts.contenders(view).slice(0, LEADERS_SHOWN), parts.standingRow);
  show("late-join", !quiz.locked);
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
    el("bdi", { className: "name truncated" }, alias),
    close && place === 2 && el("span", { className: "tag" }, gettext("photo finish")),
    parts.markBadge(mark),
    el("span", { className: "points" }, place > 1 && parts.gap(gap)),
  );
}

/** @param {import("./quiz-client.js").Revealed} group */
function answerCard({ text, count, names = [], mark }) {
  return el(
    "li",
    { className: parts.markClass(mark) },
    el("strong", { dir: "auto" }, text),
    el(
      "span",
      { className: "row" },
      parts.markBadge(mark),
      count > 1 && el("b", {}, `×${count}`),
      el("span", { className: "muted truncated" }, parts.someNames(names, count)),
    ),
  );
}

/** @param {ProjectorView} view */
function showScores({ standings, counts }) {
  const teams = standings.teams.slice(0, 2 * TEAM_ROWS * BOARD_COLUMNS);
  const rowsLeft = BOARD_ROWS - (teams.length && fillBoard("team-board", teams, TEAM_ROWS) + 1);
  const players = standings.players.slice(0, rowsLeft * BOARD_COLUMNS);
  show("team-board", teams.length);
  fillBoard("board", players, rowsLeft);
  byId("board").classList.toggle("few", !teams.length && players.length <= FEW_PLAYERS);
  const more = counts.ranked - players.length;
  write(
    "board-more",
    more ? gettext("and %(more)s more, who can see their rank on their phones", { more }) : "",
  );
}

/**
 * @param {string} id
 * @param {import("./quiz-client.js").Standing[]} standings
 * @param {number} height The rows that a column should have.
 * @returns {number} The rows that it has.
 */
function fillBoard(id, standings, height) {
  const columns = Math.min(BOARD_COLUMNS, Math.ceil(standings.length / height)) || 1;
  const rows = Math.ceil(standings.length / columns);
  byId(id).style.setProperty("--rows", String(rows));
  showRows(id, standings, parts.standingRow);
  return rows;
}

/** @param {ProjectorView} view */
function showResult(view) {
  const standings = parts.contenders(view);
  parts.showPodium(standings);
  fillBoard("runners-up", standings.filter((each) => each.rank > 3).slice(0, RUNNERS_UP), 2);
}

show("fullscreen", document.fullscreenEnabled);
onClick("fullscreen", () => document.documentElement.requestFullscreen());
parts.runTimer(client);
parts.keepAwake();
