// A player's page: the name prompt, and then the buzzer or the answer box.

import { byId, el, show, toast, write } from "../rooms/dom.js";
import { post } from "../rooms/http.js";
import { root } from "../rooms/room-page.js";
import { browserStorage } from "../rooms/storage.js";
import { formatNumber, gettext, ngettext, ordinal } from "../rooms/text.js";
import { AnswerBox, DECIMAL_SIGN } from "./answer-box.js";
import * as parts from "./parts.js";
import { HOST_KEY, QuizClient } from "./quiz-client.js";
import { heckleFor, lateText, statusFor, withLateAnswer } from "./status.js";
import { play } from "./sound.js";

/**
 * @typedef {object} You
 * @property {string} alias
 * @property {string[]} tags
 * @property {boolean} heckled
 * @property {number} points
 * @property {number | null} rank Null for one who joined after the finish.
 * @property {{name: string, points: number, rank: number} | null} team
 * @property {boolean} buzzed
 * @property {{number: number, gap: number} | null} place
 * @property {string | null} answer
 * @property {number[]} choices The options that the answer picks.
 * @property {import("./quiz-client.js").Mark | null} mark
 * @property {import("./bluffs.js").OwnBluff | null} bluff
 *
 * @typedef {import("./quiz-client.js").View & {you: You, headcount: number, answerLength: number, answers: import("./quiz-client.js").Revealed[]}} PhoneView
 *
 * @typedef {object} Layout What a pack decides about the parts that every quiz has.
 * @property {boolean} isAsking The question is shown.
 * @property {boolean} takesInput
 * @property {string} name
 * @property {boolean} [hidesMark] The reveal has yet to come to it.
 * @property {import("./status.js").Status} [status]
 *
 * @typedef {(pack: import("./options.js").PackSummary, view: PhoneView, isSending: boolean) => Layout} ShowPack
 */

const HEARTBEAT_MS = 5000;
const LONG_QUESTION = 120;
const TOO_LATE = ["input_disabled", "already_marked", "round_over"];
const WRITE_ANOTHER = ["true_answer", "blocked_word"];

const { showRows } = parts;
const buzzer = byId("buzzer", HTMLButtonElement);
const answerBox = new AnswerBox((text) =>
  send("answer", { text, decimalSign: DECIMAL_SIGN, lastCall: true }, { answer: text }, text),
);
/** @type {QuizClient<PhoneView>} */
export const client = new QuizClient("phone", render, { getTicket, onError });

/** What this phone has sent in the round, which the view may not show yet. */
let sent = { serial: -1, buzzed: false, answer: "", late: "", waiting: 0 };
/** @type {string | null} */
let storedAnswer = null;
let lastSound = "";
/** @type {ShowPack | undefined} */
let showPack;

/** A quiz without a pack does not load the code for one. @param {ShowPack} show */
export function usePack(show) {
  showPack = show;
}

// Getting a seat

/** The site's cookie finds the seat that this player has. Without one, they give a name. */
async function getTicket() {
  const url = `${root.dataset.url}quiz/seat`;
  const { dataset } = byId("joining");
  const held = "asksName" in dataset ? null : await post(url);
  delete dataset.asksName;
  return { token: (held ?? (await askForName(url))).userKey };
}

/** @param {string} url */
async function askForName(url) {
  const [button, alias] = [byId("join-button", HTMLButtonElement), byId("alias", HTMLInputElement)];
  show("seat", false);
  show("joining", true);
  alias.focus();
  alias.select();
  const seat = await new Promise((resolve) => {
    byId("join").onsubmit = async (event) => {
      event.preventDefault();
      button.disabled = true;
      await post(url, { alias: alias.value }).then(resolve, (error) => write("join-error", error.message));
      button.disabled = false;
    };
  });
  show("joining", false);
  return seat;
}

/** @param {{code: string}} error */
function onError({ code }) {
  for (const id of ["move-instead", "watch-instead"]) show(id, code === "room_locked" || code === "room_full");
}

// Playing

/**
 * @param {string} command
 * @param {object} payload
 * @param {Partial<typeof sent>} effect
 * @param {string} [answer] In words, to be quoted if it arrives too late.
 * @returns {Promise<boolean>} False if it was refused, which the player has then been told.
 */
export async function send(command, payload, effect, answer = "") {
  const [mine, before] = [sent, { buzzed: sent.buzzed, answer: sent.answer }];
  Object.assign(mine, effect, { late: "" }).waiting += 1;
  const isAccepted = await client.command(`participant.${command}`, { pressedAt: client.stamp(), ...payload }).then(
    () => true,
    (refusal) => {
      Object.assign(mine, before);
      if (answer && TOO_LATE.includes(refusal.code)) mine.late = answer;
      const hasMovedOn = mine !== sent || refusal.code === "round_over" || byId("status").hidden || client.view.quiz.finished;
      // Beside the box, since a keyboard may cover a toast.
      if (WRITE_ANOTHER.includes(refusal.code) && !byId("answer-panel").hidden) answerBox.askForAnother(refusal.message);
      else if (!mine.late) toast(refusal.message);
      else if (hasMovedOn) toast(lateText(answer));
      return false;
    },
  );
  mine.waiting -= 1;
  render();
  return isAccepted;
}

function canBuzz() {
  const { round, you, isOpening } = client.view;
  return round?.type === "Buzz" && round.open && !isOpening && !you.buzzed && !sent.buzzed;
}

/** @param {Event} event */
function buzz(event) {
  if (!canBuzz()) return;
  send("buzz", { pressedAt: client.stamp(event) }, { buzzed: true });
  play("buzz");
}

buzzer.addEventListener("pointerdown", buzz);
// A screen reader sends only the click. A finger's own click comes too late to be meant.
buzzer.addEventListener("click", (event) => event.detail === 0 && buzz(event));
buzzer.addEventListener("contextmenu", (event) => event.preventDefault());
addEventListener("keydown", (event) => {
  const isFree = event.target === document.body || event.target === buzzer;
  if (!isFree || ![" ", "Enter"].includes(event.key)) return;
  event.preventDefault();
  if (!event.repeat) buzz(event);
});

new ResizeObserver(([{ contentRect }]) => {
  buzzer.style.setProperty("--width", `${contentRect.width}px`);
  buzzer.style.setProperty("--height", `${contentRect.height}px`);
}).observe(byId("buzz-panel"));

function heartbeat() {
  client.send("participant.heartbeat", { awake: !document.hidden });
}

// Showing

export function render() {
  const { quiz, round, pack, prepared, you, answers } = client.view;
  if (round.serial !== sent.serial) sent = { serial: round.serial, buzzed: false, answer: you.answer ?? "", late: "", waiting: 0 };
  // The stored answer is the tidied one, and another tab may have changed it.
  if (you.answer !== storedAnswer && !sent.waiting) sent.answer = you.answer ?? "";
  storedAnswer = you.answer;
  const view = {
    ...client.view,
    you: { ...you, buzzed: you.buzzed || sent.buzzed, answer: sent.answer || you.answer },
  };
  const { isAsking, takesInput, name, status, hidesMark } = (pack && showPack?.(pack, view, sent.waiting > 0)) ?? {
    isAsking: !quiz.finished,
    takesInput: !quiz.finished,
    name: parts.roundName(round),
  };
  if (hidesMark) view.you.mark = null;
  show("seat", true);
  showYou(view);
  show("asking", isAsking && (round.played || round.question));
  write("round-name", name);
  write("question", round.question);
  byId("question").classList.toggle("wordy", round.question.length > LONG_QUESTION);
  show("buzz-panel", takesInput && round.type === "Buzz");
  showBuzzer(view);
  answerBox.show(client.view, client.secondsLeft() === 0);
  showStatus(view, withLateAnswer(status ?? statusFor(view, sent.waiting > 0), view, sent.late));
  show("revealed", isAsking && answers.length && !prepared);
  showRows("revealed", prepared ? [] : answers, ({ text, count, mark }) =>
    el(
      "li",
      { className: parts.markClass(mark) },
      el("bdi", { className: "name" }, text),
      parts.markBadge(mark),
      el("span", { className: "points" }, `×${count}`),
    ),
  );
  show("podium", quiz.finished);
  document.getElementById("season-table")?.toggleAttribute("hidden", !quiz.finished);
  parts.showPodium(view);
  showRows("team-board", view.standings.teams, parts.standingRow);
  showRows("board", view.standings.players, parts.standingRow);
}

/** @param {PhoneView} view */
function showYou({ quiz, you, teams, headcount, standings }) {
  write("you-name", [you.alias, ...you.tags].join(" "));
  write(
    "you-team",
    you.team
      ? `${you.team.name} · ${ordinal(you.team.rank)} · ${parts.pointsText(you.team.points)}`
      : "",
  );
  write("you-points", formatNumber(you.points));
  write("you-points-label", ngettext("point", "points", you.points));
  // A team quiz has one result, which is the teams'.
  show("you-place", !(quiz.finished && standings.teams.length));
  write("you-rank", you.rank ? ordinal(you.rank) : "–");
  // Translators: It follows a rank, as in "3rd of 12".
  write("you-rank-label", gettext("of %(count)s", { count: headcount }));
  show("team-choice", teams.length && !you.team && !quiz.finished);
  // In a league, a returning player's team comes first.
  const lastTeam = Number(byId("team-choice").dataset.lastTeam);
  const ordered = [...teams].sort((one, other) => Number(other.id === lastTeam) - Number(one.id === lastTeam));
  showRows("team-buttons", ordered, ({ id, name }) => {
    // The second half of a double tap would only be refused.
    const onclick = () =>
      client.unsent || client.command("participant.chooseTeam", { team: id }).catch((why) => toast(why.message));
    if (id !== lastTeam) return el("button", { className: "button", onclick }, name);
    return el("button", { className: "button primary", onclick }, gettext("%(team)s (your team last time)", { team: name }));
  });
}

/** @param {PhoneView} view */
function showBuzzer({ you, turn }) {
  let [state, label] = canBuzz() ? ["ready", gettext("Buzz!")] : ["idle", gettext("Wait")];
  if (you.buzzed) [state, label] = ["pressed", you.place ? ordinal(you.place.number) : "…"];
  if (turn?.alias === you.alias) [state, label] = ["turn", gettext("You!")];
  if (you.mark) [state, label] = you.mark.right ? ["right", "✓"] : ["idle", "✗"];
  buzzer.dataset.state = state;
  buzzer.setAttribute("aria-disabled", String(state !== "ready"));
  write("buzzer-label", label);
  // A longer word gets smaller letters. A Japanese one is about twice as wide.
  buzzer.style.setProperty("--letters", String(label.replace(/[\u3000-\uffef]/g, "ww").length));
}

/**
 * @param {PhoneView} view
 * @param {import("./status.js").Status} status
 */
function showStatus(view, { title, detail = "", tone }) {
  write("status-title", title);
  write("status-detail", detail);
  write("heckle", heckleFor(view));
  byId("status").dataset.tone = tone ?? "";

  const { round, you } = view;
  let sound = round.open && !view.isOpening && !you.buzzed && !you.answer ? "open" : "";
  if (tone === "turn" && round.type === "Buzz") sound = "turn";
  if (you.mark) sound = you.mark.right ? "right" : "wrong";
  if (sound && `${round.serial} ${sound}` !== lastSound) play(sound);
  lastSound = `${round.serial} ${sound}`;
}

parts.runTimer(client, (left) => left === 0 && render());
parts.keepAwake();
setInterval(heartbeat, HEARTBEAT_MS);
document.addEventListener("visibilitychange", heartbeat);
if (browserStorage.getItem(HOST_KEY)) show("host-link", true);
