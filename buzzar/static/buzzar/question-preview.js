// The pack editor's preview of the projector.

import { el } from "../rooms/dom.js";
import { clockTime, gettext, pgettext } from "../rooms/text.js";
import { instruction, questionName, QuestionSlide } from "./question-slide.js";

/**
 * @import {Question} from "../packs/types.js"
 * @import {Prepared, Solution} from "./options.js"
 *
 * @typedef {object} Previewed
 * @property {Question} question It may be unfinished.
 * @property {string} section Its round's name.
 * @property {string} pictureUrl
 */

/**
 * Opens a dialog. The page must link options.css, question-slide.css and question-preview.css.
 * @param {Previewed[]} questions All of the pack's, in order.
 * @param {number} index The one to start with.
 */
export function openPreview(questions, index) {
  let isRevealed = false;
  const screen = el("div", { className: "big-screen preview-screen" });
  const frame = el("div", { className: "preview-frame" }, screen);
  /** @type {(label: string, onclick: () => void) => HTMLButtonElement} */
  const button = (label, onclick) => el("button", { type: "button", className: "button small", onclick }, label);
  /** @param {number} step */
  const move = (step) => {
    [index, isRevealed] = [(index + step + questions.length) % questions.length, false];
    draw();
  };
  const reveal = button("", () => {
    isRevealed = !isRevealed;
    draw();
  });
  const steps = questions.length > 1 ? [button(gettext("Previous"), () => move(-1)), button(pgettext("button", "Next"), () => move(1))] : [];
  const note = el("p", { className: "help" });
  const controls = el("div", { className: "row wraps" }, reveal, ...steps, button(gettext("Close"), () => dialog.close()));
  const dialog = el("dialog", { className: "preview" }, frame, controls, note);
  dialog.setAttribute("aria-label", gettext("Preview of the projector"));

  function draw() {
    const { question } = questions[index];
    reveal.textContent = isRevealed ? gettext("Show the question") : gettext("Show the answer");
    const isShuffled = question.type === "order" || (question.shuffle && ["choice", "poll"].includes(question.type));
    note.textContent = isShuffled ? gettext("The options are shuffled each time.") : "";
    if (question.type === "bluff") note.textContent = gettext("The players’ bluffs join these options. All are shuffled, and lose their punctuation.");
    drawScreen(screen, questions[index], { number: index + 1, total: questions.length }, isRevealed);
  }

  const observer = new ResizeObserver(() => (screen.style.transform = `scale(${frame.clientWidth / screen.offsetWidth})`));
  dialog.onclose = () => {
    observer.disconnect();
    dialog.remove();
  };
  document.body.append(dialog);
  dialog.showModal();
  observer.observe(frame);
  draw();
}

/**
 * @param {HTMLElement} screen
 * @param {Previewed} previewed
 * @param {{number: number, total: number}} place
 * @param {boolean} isRevealed
 */
function drawScreen(screen, { question, section, pictureUrl }, place, isRevealed) {
  const { prepared, solution } = prepare(question, isRevealed);
  const isBuzzer = question.type === "buzzer";
  const title = isRevealed ? gettext("Buzzers are closed") : gettext("Buzz now!");
  const headline = el("div", { className: "headline" }, el("strong", {}, title));
  headline.dataset.tone = isRevealed ? "" : "open";
  const responses = el("div", { className: "responses" }, headline);
  responses.dataset.shows = "buzzes";
  const hint = !isRevealed && el("p", { className: "instruction" }, instruction(prepared));
  const content = el("div", { className: "slide-content" }, isBuzzer ? responses : hint);
  const isTimed = question.seconds > 0 && !isRevealed;
  const head = el(
    "div",
    { className: "slide-head" },
    el("h2", {}, questionName({ section, ...place, title: "", autopilot: false, paused: false, hasHost: true, due: null })),
    isTimed && el("span", { className: "timer" }, clockTime(question.seconds)),
  );
  screen.style.setProperty("--left", isTimed ? "1" : "0");
  screen.replaceChildren(head, el("div", { className: "time-bar" }), content);
  const hasClip = Boolean(question.audio);
  new QuestionSlide(content).show({ text: question.text, prepared, solution: isRevealed ? solution : null, pictureUrl, hasClip });
}

/**
 * What a room makes of it (buzzar/rules/prepared.py), with a fixed shuffle and no votes.
 * @param {Question} question
 * @param {boolean} isRevealed
 * @returns {{prepared: Prepared, solution: Solution}}
 */
function prepare({ type: kind, needs_all, closest, points, picture, explanation, tolerance, ...question }, isRevealed) {
  let options = ["choice", "order", "poll"].includes(kind) ? question.options : [];
  let right = kind === "choice" ? question.right : [];
  if (kind === "true_false") {
    options = ["true", "false"];
    right = [options.indexOf(question.answers[0])];
  } else if (kind === "order") {
    const shown = [1, 3, 5, 0, 4, 2].filter((index) => index < options.length);
    right = options.map((_, index) => shown.indexOf(index));
    options = shown.map((index) => question.options[index]);
  }
  const answers = question.answers.filter((each) => each.trim());
  const hasBluffs = kind === "bluff" && isRevealed && answers.length > 0;
  if (hasBluffs) {
    const texts = [answers[0], ...question.options].map((each) => each.trim().toUpperCase());
    options = [...new Set(texts.filter(Boolean))].sort();
    right = [options.indexOf(texts[0])];
  }
  const bluffs = hasBluffs ? { options: [], revealedAt: 0, stepSeconds: 0 } : null;
  const margin = kind === "number" && !closest ? tolerance : "";
  return {
    prepared: { kind, options, needsAll: kind === "choice" && needs_all, closest, points, speedBonus: false, picture, marked: false },
    solution: { answers, right, tolerance: margin, explanation, votes: options.map(() => 0), answered: 0, rightCount: 0, bluffs },
  };
}
