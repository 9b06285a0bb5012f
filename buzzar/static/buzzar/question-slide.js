// A question as the big screen shows it. It needs no socket, so the pack editor's preview draws it too.

import { el } from "../rooms/dom.js";
import { gettext } from "../rooms/text.js";
import { optionTiles } from "./option-tiles.js";
import { solutionText } from "./options.js";
import { packRoundName, pointsText } from "./parts.js";

/**
 * @import {Prepared, Solution} from "./options.js"
 *
 * @typedef {object} SlideContent
 * @property {string} text
 * @property {Prepared | null} prepared Null for a question that was typed live.
 * @property {Solution | null} solution
 * @property {string} pictureUrl
 * @property {boolean} hasClip
 * @property {number[] | null} [soFar] The options that a Bluff question's reveal has come to.
 */

// Type sizes, in the screen's em. A text of up to `length` characters gets `size`, and a longer one less.
const QUESTION_TYPE = { size: 3.3, length: 45, falloff: 0.33 };
const OPTION_TYPE = { size: 1.65, length: 18, falloff: 0.12 };
// Nothing else on the slide is larger than this share of the question.
const BELOW_QUESTION = 0.85;
const SHRINK = 0.96;
const MIN_SCALE = 0.25;
// Below this scale, long words break, spacing shrinks, and an answer takes the picture's room.
const TIGHT_SCALE = 0.75;
const LONG_TEXT = 150;
const CLIP_BARS = 7;

export class QuestionSlide {
  #body = el("div", { className: "slide-body" });
  #drawn = "";
  #fitted = "";
  #picture = el("img", { alt: gettext("The question's picture"), onload: () => this.#sizePicture() });

  /** @param {HTMLElement} element A flex column of limited height. The question takes what its other children leave. */
  constructor(element) {
    this.element = element;
    element.prepend(this.#body);
  }

  /**
   * Call it while the element is on the page, and again when its size changes.
   * @param {SlideContent} content
   */
  show(content) {
    const drawn = JSON.stringify({ ...content, prepared: content.prepared && { ...content.prepared, marked: false } });
    if (content.pictureUrl) this.#loadPicture(content.pictureUrl);
    if (drawn !== this.#drawn) this.#draw(content);
    this.#drawn = drawn;
    const state = () => [drawn, this.#body.clientWidth, this.#body.clientHeight].join();
    if (state() !== this.#fitted) this.#fit(content);
    this.#fitted = state();
  }

  /** @param {string} url It is tried again if it has failed. */
  #loadPicture(url) {
    const picture = this.#picture;
    if (picture.getAttribute("src") === url && (!picture.complete || picture.naturalWidth)) return;
    // Or the last question's picture would stay until this one has loaded.
    picture.removeAttribute("src");
    picture.src = url;
  }

  /** @param {SlideContent} content */
  #draw({ text, prepared, solution, pictureUrl, hasClip, soFar }) {
    const bars = Array.from({ length: CLIP_BARS }, () => el("i"));
    const words = el(
      "div",
      { className: "slide-words", hidden: !text && (!hasClip || Boolean(solution && pictureUrl)) },
      hasClip && !solution && el("div", { className: "slide-clip" }, ...bars),
      el("p", { id: "question", dir: "auto" }, text || (hasClip && gettext("Listen!"))),
    );
    const frame = pictureUrl && el("div", { className: "slide-picture" }, this.#picture);
    const isAnswerShown = prepared && solution && !prepared.options.length && solution.answers.length;
    const parts = [
      el("div", { className: `slide-stem ${text.length > LONG_TEXT ? "is-long" : ""}` }, words, frame),
      prepared?.options.length && optionTiles(prepared, solution, soFar),
      isAnswerShown && el("p", { id: "solution" }, "✓ ", el("bdi", {}, solutionText(prepared, solution))),
      solution?.explanation && el("p", { id: "explanation", dir: "auto" }, solution.explanation),
    ];
    this.#body.replaceChildren(...parts.filter((part) => part instanceof HTMLElement));
    this.#body.hidden = !(text || prepared);
    this.#body.classList.toggle("is-revealed", Boolean(solution && text));
    this.#body.classList.toggle("is-revealing", Boolean(soFar));
  }

  /**
   * Shrinks all type together until nothing overflows.
   * @param {SlideContent} content
   */
  #fit({ text, prepared, solution }) {
    const [body, { style }] = [this.#body, this.element];
    style.removeProperty("--below-question");
    if (body.hidden) return;
    const em = parseFloat(getComputedStyle(this.element).fontSize);
    const answers = prepared?.options.length ? prepared.options : (solution?.answers.slice(0, 1) ?? []);
    const question = em * typeSize(text.length, QUESTION_TYPE);
    const option = em * typeSize(Math.max(0, ...answers.map((each) => each.length)), OPTION_TYPE);
    const boxes = [body, ...body.querySelectorAll("#question, #solution, #explanation, .tile-text")];
    for (let scale = 1; scale > MIN_SCALE; scale *= SHRINK) {
      style.setProperty("--scale", String(scale));
      style.setProperty("--question-size", `${question * scale}px`);
      style.setProperty("--below-question", `${question * scale * BELOW_QUESTION}px`);
      style.setProperty("--option-size", `${Math.min(option, question * BELOW_QUESTION) * scale}px`);
      body.classList.toggle("is-tight", scale < TIGHT_SCALE);
      if (body.scrollHeight <= body.clientHeight && boxes.every((box) => box.scrollWidth <= box.clientWidth)) break;
    }
    this.#sizePicture();
  }

  /** `object-fit` would put the background of a transparent picture behind the whole frame. */
  #sizePicture() {
    const { naturalWidth, naturalHeight, parentElement: frame, style } = this.#picture;
    if (!frame || !naturalWidth) return;
    style.width = `${Math.min(frame.clientWidth, (frame.clientHeight * naturalWidth) / naturalHeight)}px`;
  }
}

/** @type {(characters: number, type: typeof QUESTION_TYPE) => number} */
const typeSize = (characters, { size, length, falloff }) => size * Math.min(1, length / characters) ** falloff;

/** @param {import("./options.js").PackSummary} pack */
export function questionName(pack) {
  const name = packRoundName(pack);
  return pack.section ? `\u2068${pack.section}\u2069 · ${name}` : name;
}

/**
 * What the players are to do, where the options do not make it plain.
 * @param {Prepared} prepared
 */
export function instruction({ kind, needsAll, closest, options }) {
  if (kind === "bluff")
    return options.length ? gettext("Only one is true. Pick it on your phone") : gettext("Bluff! Write a false answer that others will believe");
  if (kind === "text") return gettext("Type your answer on your phone");
  if (kind === "number") return closest ? gettext("The closest number wins") : gettext("Type a number on your phone");
  if (kind === "order") return gettext("Put them in order on your phone");
  if (kind === "poll") return gettext("A poll: there is no wrong answer");
  return needsAll ? gettext("Pick all the right answers") : "";
}

/** @param {Prepared} prepared */
export function stakes({ kind, points, speedBonus }) {
  if (!points) return gettext("No points");
  const text = pointsText(points);
  return speedBonus && kind !== "buzzer" ? gettext("%(points)s + speed bonus", { points: text }) : text;
}
