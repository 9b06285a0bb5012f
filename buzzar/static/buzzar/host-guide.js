// Leading through a pack: the one button and its keys, what comes next, and autopilot.

import { byId, comesFrom, onClick, show, write } from "../rooms/dom.js";
import { isShortcut } from "../rooms/keyboard.js";
import { gettext } from "../rooms/text.js";
import { act, client, confirmed, onPress, updates } from "./host-client.js";
import { toggleOwnQuestion } from "./host-next.js";
import { kindName, openOutline } from "./host-outline.js";
import { LAST_CALL_MS, unmarkedWarning } from "./host-round.js";
import { teamlessWarning } from "./host-teams.js";
import { solutionText } from "./options.js";
import { TICK_MS } from "./parts.js";

/**
 * @typedef {import("./host-client.js").HostView} HostView
 *
 * @typedef {object} Upcoming
 * @property {number} number
 * @property {string} section
 * @property {import("./options.js").Kind} kind
 * @property {string} text
 * @property {string[]} answers
 * @property {boolean} needsAll
 * @property {boolean} hasPicture
 * @property {boolean} hasAudio
 * @property {boolean} wasScored
 *
 * @typedef {object} Guide
 * @property {string} step
 * @property {"title" | "question" | "open" | "close" | "options" | "reveal" | "standings" | "finish"} action
 * @property {import("./options.js").Solution | null} solution
 * @property {Upcoming | null} next
 */

// A press this soon after a step is a doubled one, or was meant for the step that a timer has just taken.
const BOUNCE_MS = 500;
/** @type {Record<string, string>} A presenter's clicker sends the arrows or the page keys. */
const BUTTON_FOR_KEY = { " ": "advance", ArrowRight: "advance", PageDown: "advance", ArrowLeft: "back", PageUp: "back" };
const TEXT_FIELDS = "input:not([type=radio], [type=checkbox], [type=number]), textarea";
const IN_QUESTION = ["open", "close", "options", "reveal"];

let shown = { step: "", label: "" };
let isBusy = false;
let restTimer = 0;
/** @type {EventTarget | null} Whoever goes to a control with Tab expects Space to work it. */
let tabbedTo = null;
let tookSpace = false;

const redraw = () => updates.dispatchEvent(new Event("change"));

/** @param {HostView} view */
export function showGuide(view) {
  const { quiz, pack, guide } = view;
  if (!pack || !guide) return;
  const main = mainAction(view, guide);
  const hasStepped = guide.step !== shown.step && !pack.autopilot;
  if (shown.step && (hasStepped || main.label !== shown.label)) {
    const isTyped = view.round.type === "Question" && !view.prepared?.options.length;
    rest(["options", "reveal"].includes(guide.action) && isTyped ? LAST_CALL_MS : BOUNCE_MS);
  }
  shown = { step: guide.step, label: main.label };
  show("guide", !quiz.finished);
  show("advance-bar", !quiz.finished);
  write("advance-label", main.label);
  for (const id of ["advance", "back", "skip"]) byId(id).setAttribute("aria-disabled", String(isBusy || restTimer > 0));
  byId("advance").classList.toggle("primary", !pack.autopilot);

  const isInQuestion = IN_QUESTION.includes(guide.action);
  write("skip", isInQuestion ? gettext("Skip this one") : gettext("Skip the next"));
  byId("skip", HTMLButtonElement).disabled = guide.action === "finish";
  byId("back", HTMLButtonElement).disabled = quiz.slide === "join" && !view.round.played && (guide.next?.number ?? 1) === 1;
  for (const id of ["open-outline", "own-question"]) show(id, !pack.autopilot);
  show("play-too", pack.autopilot);
  if (!client.unsent) byId("autopilot", HTMLInputElement).checked = pack.autopilot;
  showUpcoming(view);
}

/**
 * What the large button says and does.
 * @param {HostView} view
 * @param {Guide} guide
 * @returns {{label: string, run: () => Promise<unknown>}}
 */
function mainAction({ quiz, round, pack }, { action, next }) {
  // The host may close a question that was opened without a timer, before autopilot does.
  if (pack?.autopilot && !(round.open && !round.deadline)) {
    const setPaused = (/** @type {boolean} */ paused) => act("configure", { paused });
    if (quiz.slide === "join" && !round.open) {
      const label = round.played ? gettext("Go on") : gettext("Start the quiz");
      return { label, run: () => Promise.all([setPaused(false), move("advance")]) };
    }
    return { label: pack.paused ? gettext("Go on") : gettext("Pause"), run: () => setPaused(!pack.paused) };
  }
  const isBuzz = round.type === "Buzz";
  const label = {
    title: gettext("Show the round’s title"),
    question: gettext("Ask question %(number)s", { number: next?.number ?? "" }),
    open: isBuzz ? gettext("Open buzzers") : gettext("Open answers"),
    close: isBuzz ? gettext("Close buzzers") : gettext("Close answers"),
    options: gettext("Show the options"),
    reveal: client.view.prepared?.kind === "poll" ? gettext("Show the result") : gettext("Reveal the answer"),
    standings: gettext("Show the standings"),
    finish: gettext("Show the podium"),
  }[action];
  return { label, run: () => move("advance", {}, action === "question" || action === "finish") };
}

/** @param {HostView} view */
function showUpcoming({ quiz, pack, guide }) {
  if (!pack || !guide) return;
  const { next } = guide;
  let [heading, text, answer] = [gettext("Next"), gettext("The podium. There are no more questions."), ""];
  if (pack.autopilot) {
    const seconds = Math.ceil(client.secondsUntil(pack.due) ?? -1);
    heading = pack.paused ? gettext("Autopilot is paused") : gettext("Autopilot");
    if (seconds >= 0) heading = gettext("Autopilot goes on in %(seconds)s s", { seconds });
    text =
      quiz.slide === "join"
        ? gettext("To play too, join first. You can then start the quiz from your player’s page.")
        : gettext("This page shows no answer before the players see it.");
  } else if (next) {
    const notes = [next.hasPicture && gettext("picture"), next.hasAudio && gettext("clip"), next.wasScored && gettext("asked before, no points")];
    const place = gettext("Next: %(number)s of %(total)s", { number: next.number, total: pack.total });
    heading = [place, next.section, kindName(next.kind), ...notes].filter(Boolean).join(" · ");
    [text, answer] = [next.text, solutionText(next, next)];
  }
  write("upcoming-heading", heading);
  write("upcoming-text", text);
  write("upcoming-answer", answer);
}

/** @param {number} milliseconds */
function rest(milliseconds) {
  clearTimeout(restTimer);
  restTimer = setTimeout(() => {
    restTimer = 0;
    redraw();
  }, milliseconds);
}

/**
 * @param {"advance" | "skip" | "back" | "goTo"} command
 * @param {object} [payload]
 * @param {boolean} [leavesQuestion] After it, the question in hand cannot be marked.
 */
async function move(command, payload = {}, leavesQuestion = false) {
  const [{ view }, { step }] = [client, shown];
  // A mark that is on its way is not in the view yet.
  const unmarked = leavesQuestion && !client.unsent ? unmarkedWarning(view) : "";
  if (unmarked && !(await confirmed(gettext("Move on without marking?"), unmarked, gettext("Move on")))) return;
  const teamless = command === "advance" && view.guide?.action === "finish" && teamlessWarning(view);
  if (teamless && !(await confirmed(gettext("Finish the quiz?"), teamless, gettext("Show the podium")))) return;
  await act(command, { ...payload, step });
}

/** @param {() => Promise<unknown>} action */
async function pressOnce(action) {
  if (isBusy || restTimer) return;
  isBusy = true;
  redraw();
  await action();
  isBusy = false;
  rest(BOUNCE_MS);
}

/** @param {KeyboardEvent} event */
function pressKey(event) {
  const { key, target, repeat } = event;
  if (key === "Enter" && repeat && comesFrom(event, "#advance, #back, #skip")) event.preventDefault();
  const id = BUTTON_FOR_KEY[key];
  if (!id || isShortcut(event) || document.querySelector("dialog[open]") || byId("advance").closest("[hidden]")) return;
  if (!byId("use-keys", HTMLInputElement).checked) return;
  const isForControl = {
    " ": comesFrom(event, TEXT_FIELDS) || (target === tabbedTo && comesFrom(event, "button:not(#advance), input, select")),
    ArrowRight: comesFrom(event, "input:not([type=checkbox]), textarea") || (target === tabbedTo && comesFrom(event, "select")),
  }[key === "ArrowLeft" ? "ArrowRight" : key];
  if (isForControl) return;
  event.preventDefault();
  tookSpace ||= key === " ";
  if (!repeat) byId(id).click();
}

/** @param {KeyboardEvent} event */
function releaseKey(event) {
  if (event.key === "Tab") tabbedTo = event.target;
  if (event.key !== " " || !tookSpace) return;
  // Or Firefox would also press the button that has the focus.
  event.preventDefault();
  tookSpace = false;
}

export function startGuide() {
  addEventListener("keydown", pressKey);
  addEventListener("keyup", releaseKey);
  addEventListener("pointerdown", () => (tabbedTo = null));
  onClick("advance", () => client.view.guide && pressOnce(mainAction(client.view, client.view.guide).run));
  onClick("back", () => pressOnce(() => move("back", {}, client.view.quiz.slide === "round" && client.view.round.hidden)));
  onClick("skip", () => pressOnce(() => move("skip", {}, !IN_QUESTION.includes(client.view.guide?.action ?? ""))));
  onClick("open-outline", () => openOutline(client.view, (number) => move("goTo", { number }, true)));
  onPress("own-question", toggleOwnQuestion);
  onClick("autopilot", () => act("configure", { autopilot: byId("autopilot", HTMLInputElement).checked }));
  setInterval(() => client.view.pack?.due && showUpcoming(client.view), TICK_MS);
}
