// The projector's slide for a question: the question itself, and what the room does with it.

import { byId, el, show, write } from "../rooms/dom.js";
import { root } from "../rooms/room-page.js";
import { gettext } from "../rooms/text.js";
import { isWritingBluffs } from "./bluffs.js";
import { answerText } from "./options.js";
import * as parts from "./parts.js";
import { FittedList, PagedList, SIZES } from "./projector-list.js";
import { instruction, questionName, QuestionSlide, stakes } from "./question-slide.js";

/** @import {ProjectorView} from "./projector.js" */

const BUZZES_SHOWN = 5;
const LEADERS_SHOWN = 8;
// In characters. Longer texts get smaller type.
const LONG_NAME = 20;
const LONG_TEXT = 65;
const ESSAY_TEXT = 150;

const slide = new QuestionSlide(byId("slide-content"));
const buzzList = new FittedList("buzzes", buzzRow);
const leaderList = new FittedList("leaders", parts.standingRow);
export const answerList = new PagedList("answers", answerCard, ["huge", ...SIZES]);

/** @param {string | undefined} id */
export const mediaUrl = (id) => (id ? `${root.dataset.url}quiz/media/${id}` : "");

/**
 * @param {ProjectorView} view
 * @param {number[] | null} soFar The options that a Bluff question's reveal has come to.
 */
export function showRound(view, soFar) {
  if (view.round.skipped) view = withoutQuestion(view);
  const { quiz, round, pack, prepared, solution, audio } = view;
  write("round-name", pack ? (round.skipped ? "" : questionName(pack)) : parts.roundName(round));
  write("stakes", prepared && prepared.kind !== "poll" && !solution ? stakes(prepared) : "");
  write("tally", soFar ? gettext("Who fell for what?") : tally(view));
  const closed = isWritingBluffs(prepared) ? gettext("The options are coming") : gettext("Answers are closed");
  const hint = prepared && round.open ? instruction(prepared) : closed;
  write("instruction", hint);
  show("instruction", prepared && round.type === "Question" && !solution);
  // A pack has its own slide for the standings.
  byId("slide-round").classList.toggle("is-wide", Boolean(prepared));
  show("beside", !prepared);

  const answers = answersToShow(view);
  const shows = responsesToShow(view, answers.length > 0);
  byId("responses").dataset.shows = shows;
  show("responses", shows);
  slide.show({ text: round.question, prepared, solution, pictureUrl: mediaUrl(prepared?.picture), hasClip: Boolean(audio), soFar });

  showHeadline(view, !answers.length);
  showBuzzes(view);
  show("answers-area", answers.length);
  answerList.show(answers);
  show("late-join", !quiz.locked);
  leaderList.show(prepared ? [] : parts.contenders(view).slice(0, LEADERS_SHOWN));
}

/**
 * @param {ProjectorView} view
 * @returns {ProjectorView}
 */
function withoutQuestion(view) {
  const round = { ...view.round, question: "", played: false };
  return { ...view, round, prepared: null, solution: null, audio: "", turn: null, buzzes: [], answers: [] };
}

/** @param {ProjectorView} view */
function tally({ round, prepared, solution, counts }) {
  if (!prepared || round.type === "Buzz") return "";
  if (!solution || prepared.kind === "poll") return gettext("%(answers)s of %(players)s answered", counts);
  if (!solution.answered) return gettext("Nobody answered");
  return gettext("%(rightCount)s of %(answered)s got it right", { rightCount: solution.rightCount, answered: solution.answered });
}

/**
 * Typed answers: the right ones and then the commonest, or the closest numbers.
 * @param {ProjectorView} view
 */
function answersToShow({ prepared, solution, answers }) {
  if (prepared?.options.length) return [];
  if (prepared?.kind !== "number" || !solution) return answers;
  /** @param {{text: string}} group */
  const distance = ({ text }) => Math.abs(Number(text) - Number(solution.answers[0]));
  const closestFirst = [...answers].sort((one, other) => distance(one) - distance(other));
  return closestFirst.map((group) => ({ ...group, text: answerText("number", group.text) }));
}

/** @type {(view: ProjectorView, hasAnswers: boolean) => string} */
function responsesToShow({ round, prepared }, hasAnswers) {
  if (round.type === "Buzz") return "buzzes";
  if (prepared) return hasAnswers ? "marked" : "";
  return hasAnswers ? "answers" : "tally";
}

/** @type {(view: ProjectorView, isVisible: boolean) => void} */
function showHeadline(view, isVisible) {
  const [title, detail, tone] = headline(view);
  show("headline", isVisible);
  write("headline-title", title);
  write("headline-detail", detail);
  byId("headline").dataset.tone = tone;
  byId("headline").classList.toggle("long", title.length > LONG_NAME);
}

/** @param {ProjectorView} view */
function showBuzzes({ buzzes, turn, counts }) {
  const first = Math.max(0, buzzes.findIndex((buzz) => buzz.id === turn?.id) - 1);
  show("buzzes-area", buzzes.length);
  buzzList.show(buzzes.slice(first, first + BUZZES_SHOWN));
  const more = counts.buzzes - first - buzzList.shown;
  write("buzzes-more", more > 0 ? gettext("and %(more)s more", { more }) : "");
}

/** @param {string} text */
function lengthClass({ length }) {
  if (length > ESSAY_TEXT) return "essay";
  return length > LONG_TEXT ? "long" : "";
}

/** @param {ProjectorView} view */
function headline({ round, turn, counts, solution, isOpening }) {
  if (!round.played) return [gettext("Get ready"), "", ""];
  if (round.type === "Question") {
    const tally = gettext("%(answers)s of %(players)s answered", counts);
    return [
      tally,
      round.open ? gettext("Type your answer on your phone") : gettext("Answers are closed"),
      round.open ? "open" : "",
    ];
  }
  if (turn && (turn.won || !solution))
    return turn.won
      ? [turn.alias, gettext("got it right!"), "right"]
      : [turn.alias, gettext("is answering"), "turn"];
  if (!round.open) return [gettext("Buzzers are closed"), "", ""];
  if (isOpening) return [gettext("Get ready"), "", ""];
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
