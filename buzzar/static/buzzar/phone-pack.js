// A player's page in a quiz that plays a pack. It adds to phone.js.

import { byId, el, onClick, show, toast, write } from "../rooms/dom.js";
import { post } from "../rooms/http.js";
import { root } from "../rooms/room-page.js";
import { browserStorage } from "../rooms/storage.js";
import { gettext, joinList, ngettext, ordinal } from "../rooms/text.js";
import { renderEachStep, revealedSoFar } from "./bluffs.js";
import { buildKeypad } from "./keypad.js";
import { OptionButtons } from "./option-buttons.js";
import { answerText, optionClass, optionShape, solutionText } from "./options.js";
import { preparedStatus } from "./pack-status.js";
import * as parts from "./parts.js";
import { bluffStatus, showBluffs } from "./phone-bluffs.js";
import { client, render, send, usePack } from "./phone.js";
import { HOST_KEY } from "./quiz-client.js";
import { showVotes } from "./votes.js";

/**
 * @typedef {import("./phone.js").PhoneView} PhoneView
 * @typedef {import("./options.js").PackSummary} PackSummary
 * @typedef {"end" | "waiting" | "title" | "standings" | "question" | "solution"} Screen
 */

const TITLE_SHAPES = [0, 1, 2, 4];

const isHost = "owner" in root.dataset || browserStorage.getItem(HOST_KEY) !== null;
const buttons = new OptionButtons((choices) => send("answer", { choices, lastCall: true }, {}, inWords(choices)), render);

/** @param {number[]} choices */
function inWords(choices) {
  const { prepared } = client.view;
  return joinList(choices.map((index) => answerText(prepared?.kind, prepared?.options[index] ?? "")));
}

/**
 * @param {PhoneView} view
 * @returns {Screen}
 */
function screenOf({ quiz, round, solution }) {
  if (quiz.finished) return "end";
  // Whatever the host puts on the projector, an open question can be answered.
  if (round.open) return "question";
  if (quiz.slide === "title") return "title";
  if (quiz.slide === "scores") return "standings";
  if (round.skipped || !(round.played || round.question)) return "waiting";
  return solution ? "solution" : "question";
}

/** @type {Parameters<typeof usePack>[0]} */
function showPack(pack, view, isSending) {
  const { round, prepared, solution } = view;
  const screen = screenOf(view);
  const isAsking = screen === "question" || screen === "solution";
  if (document.body.dataset.screen !== screen) scrollTo(0, 0);
  document.body.dataset.screen = screen;
  buttons.show(view, screen === "question", client.secondsLeft() === 0);
  show("keypad", prepared?.kind === "number");
  showPicture(screen === "question" ? prepared?.picture : "");
  show("listen", screen === "question" && prepared && !prepared.picture && !round.question);
  show("solution", screen === "solution");
  const soFar = screen === "solution" ? revealedSoFar(solution, client) : null;
  document.body.classList.toggle("is-revealing", soFar !== null);
  if (prepared && solution) showSolution(prepared, solution);
  showBluffs(view, soFar);
  showInterval(screen, pack, view);
  showAutopilot(pack, view);
  show("play-again", screen === "end" && !pack.hasHost);
  show("interval", !isAsking && screen !== "end");
  show("status", isAsking || screen === "end");

  let status;
  // From the server's own reading of the answer, and not from what was typed.
  if (isAsking && prepared && round.type === "Question" && !isSending)
    status = prepared.kind === "bluff" ? bluffStatus(prepared, client.view, soFar !== null) : preparedStatus(prepared, client.view, buttons);
  return {
    isAsking,
    takesInput: screen === "question",
    name: parts.packRoundName(pack),
    status,
    hidesMark: soFar !== null,
  };
}

/** @param {string} [mediaId] */
function showPicture(mediaId) {
  show("picture-button", mediaId);
  const picture = byId("picture", HTMLImageElement);
  if (!mediaId) byId("large-picture", HTMLDialogElement).close();
  else if (picture.dataset.media !== mediaId) {
    // Or the last question's would stay until this one has loaded.
    picture.removeAttribute("src");
    picture.src = byId("large-picture-image", HTMLImageElement).src = parts.smallPictureUrl(mediaId);
    picture.dataset.media = mediaId;
  }
}

/**
 * @param {import("./options.js").Prepared} prepared
 * @param {import("./options.js").Solution} solution
 */
function showSolution(prepared, solution) {
  const { answered, rightCount, explanation, votes } = solution;
  const [answer, isPoll] = [solutionText(prepared, solution), prepared.kind === "poll"];
  write("solution-heading", answer ? gettext("The answer") : gettext("The result"));
  write("solution-answer", solution.bluffs ? "" : answer);
  write("explanation", solution.bluffs ? "" : explanation);
  write(
    "solution-count",
    isPoll
      ? ngettext("%(count)s vote", "%(count)s votes", answered)
      : gettext("%(right)s of %(answered)s right", { right: rightCount, answered }),
  );
  show("solution-count", answered);
  show("votes", votes.length && !solution.bluffs);
  showVotes("votes", prepared, solution);
}

/**
 * What is shown between questions.
 * @param {Screen} screen
 * @param {PackSummary} pack
 * @param {PhoneView} view
 */
function showInterval(screen, pack, view) {
  const { you, headcount, standings } = view;
  let [eyebrow, title, detail] = [gettext("Next round"), pack.section, ""];
  if (screen === "waiting") {
    [eyebrow, title] = [pack.title, view.round.played ? gettext("Get ready") : gettext("You’re in!")];
    const players = ngettext("%(count)s player is here.", "%(count)s players are here.", headcount);
    detail = `${players} ${gettext("Others join with the code %(code)s.", { code: root.dataset.inviteCode ?? "" })}`;
  } else if (screen === "standings") {
    const place = ordinal((you.team ?? you).rank ?? headcount);
    eyebrow = gettext("Standings");
    title = you.team ? gettext("Your team is %(place)s", { place }) : gettext("You are %(place)s", { place });
    if (you.mark?.points) detail = gettext("%(points)s on the last question", { points: parts.signed(you.mark.points) });
  }
  write("interval-eyebrow", eyebrow);
  write("interval-title", title);
  write("interval-detail", detail);
  show("title-shapes", screen === "title");
  show("leaders", screen === "standings");
  const own = standings.teams.length ? you.team?.name : you.alias;
  const rows = parts.contenders(view).map((each) => ({ ...each, isOwn: each.name === own }));
  parts.showRows("leaders", rows, (standing) => {
    const row = parts.standingRow(standing);
    if (standing.isOwn) row.lastElementChild?.before(el("span", { className: "tag" }, gettext("You")));
    return row;
  });
}

// Autopilot

/**
 * A host who plays too can start and pause it here, and so misses nothing.
 * @param {PackSummary} pack
 * @param {PhoneView} view
 */
function showAutopilot(pack, { quiz, round }) {
  const isSteering = isHost && pack.autopilot && !quiz.finished;
  const isAtStart = quiz.slide === "join" && !round.open;
  show("start-autopilot", isSteering && isAtStart);
  show("pause-autopilot", isSteering && !isAtStart);
  write("start-autopilot", round.played ? gettext("Go on") : gettext("Start the quiz"));
  write("pause-autopilot", pack.paused ? gettext("Go on") : gettext("Pause"));
  show("host-link", isHost && !round.open && (!isSteering || isAtStart || pack.paused));
  showCountdown();
}

function showCountdown() {
  const { pack, quiz } = client.view;
  if (!pack) return;
  const seconds = Math.ceil(client.secondsUntil(pack.due) ?? -1);
  let text = "";
  if (pack.autopilot && pack.paused && !quiz.finished) text = gettext("The host has paused the quiz");
  else if (seconds < 0 && !pack.hasHost) text = quiz.slide === "join" ? gettext("Waiting for the others") : "";
  else if (seconds < 0) text = quiz.slide === "join" && !isHost ? gettext("The host will start the quiz") : "";
  else if (quiz.slide === "join") text = gettext("Starts in %(seconds)s s", { seconds });
  else text = gettext("Goes on in %(seconds)s s", { seconds });
  write("countdown", text);
}

/** @param {"run" | "pause"} action */
function steer(action) {
  const adminKey = browserStorage.getItem(HOST_KEY) ?? "";
  post(`${root.dataset.url}quiz/autopilot`, { action, adminKey }).catch((why) => toast(why.message));
}

onClick("start-autopilot", () => steer("run"));
onClick("pause-autopilot", ({ detail }) => detail < 2 && steer(client.view.pack?.paused ? "run" : "pause"));
setInterval(showCountdown, parts.TICK_MS);
byId("title-shapes").append(...TITLE_SHAPES.map((each) => el("span", { className: optionClass(each) }, optionShape(each))));
buildKeypad();
renderEachStep(client, render);
usePack(showPack);
