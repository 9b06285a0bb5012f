// The paper: shows a drawing, and turns the drawer's input into changes to it.
// A drawing has a whole number as the key of each line, and [stroke, ink, x, y, x, y…] as its value.

import { contextOf, pointerPosition } from "../rooms/canvas.js";
import { byId } from "../rooms/dom.js";
import { ARROW_STEPS } from "../rooms/keyboard.js";
import { clamp } from "../rooms/math.js";

const INKS = ["#1c1938", "#e0284a", "#f5b301", "#1c9a57", "#2563eb", "#8a5426"];
const PEN_WIDTH = 11;
const SEND_MS = 50;
// A long stroke continues as a new line, so that no single change is large.
const MAX_LINE_NUMBERS = 100;
const MIN_MOVE = 5;
const KEY_STEP = 25;

export class Paper {
  #canvas = byId("paper", HTMLCanvasElement);
  #onChange;
  /** @type {Record<string, any>} */
  #drawing = {};
  #isMine = false;
  /** @type {{key: number, numbers: number[]} | null} The line under the pen. */
  #line = null;
  #pen = [600, 450];
  #showsPen = false;
  #timer = 0;
  #frame = 0;

  /** @param {(changes: Record<string, number[] | null>) => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
    const canvas = this.#canvas;
    canvas.addEventListener("pointerdown", (event) => {
      if (!this.#isMine || !event.isPrimary || event.button) return;
      canvas.setPointerCapture(event.pointerId);
      this.#lift();
      this.#point(event);
      this.#lower();
    });
    canvas.addEventListener("pointermove", (event) => {
      if (canvas.hasPointerCapture(event.pointerId) && event.isPrimary) this.#point(event);
    });
    for (const type of ["pointerup", "pointercancel"]) {
      canvas.addEventListener(type, () => this.#lift());
    }
    canvas.addEventListener("keydown", (event) => this.#press(event));
    byId("clear").addEventListener("click", () => this.#erase(() => true));
    byId("undo").addEventListener("click", () => {
      const last = this.#lines().at(-1)?.[1][0];
      this.#erase((stroke) => stroke === last);
    });
    byId("inks").querySelectorAll("input").forEach((input, index) => {
      input.style.setProperty("--paint", INKS[index]);
    });
  }

  /**
   * @param {Record<string, any>} drawing
   * @param {boolean} isMine
   */
  show(drawing, isMine) {
    if (drawing === this.#drawing && isMine === this.#isMine) return;
    [this.#drawing, this.#isMine] = [drawing, isMine];
    if (!isMine) this.#line = null;
    this.#canvas.classList.toggle("mine", isMine);
    this.#repaint();
  }

  /** Another player wrote the drawing, so it may hold anything. */
  #lines() {
    const entries = Object.entries(this.#drawing);
    return entries.filter(([key, value]) => /^\d+$/.test(key) && Array.isArray(value));
  }

  /** @param {PointerEvent} event */
  #point(event) {
    this.#showsPen = false;
    this.#move(pointerPosition(this.#canvas, event));
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const arrow = ARROW_STEPS[event.key];
    if (!this.#isMine || !(arrow || event.key === " ")) return;
    event.preventDefault();
    this.#showsPen = true;
    if (arrow) this.#move({ x: this.#pen[0] + arrow[0] * KEY_STEP, y: this.#pen[1] + arrow[1] * KEY_STEP });
    else if (this.#line) this.#lift();
    else this.#lower();
    this.#repaint();
  }

  /** @param {{x: number, y: number}} to */
  #move(to) {
    const x = Math.round(clamp(to.x, 0, this.#canvas.width));
    const y = Math.round(clamp(to.y, 0, this.#canvas.height));
    if (this.#line && Math.hypot(x - this.#pen[0], y - this.#pen[1]) < MIN_MOVE) return;
    this.#pen = [x, y];
    if (!this.#line) return;
    const { key, numbers } = this.#line;
    numbers.push(x, y);
    if (numbers.length >= MAX_LINE_NUMBERS) {
      this.#send();
      this.#line = { key: key + 1, numbers: [numbers[0], numbers[1], x, y] };
    }
    this.#sendSoon();
  }

  #lower() {
    const key = Number(this.#lines().at(-1)?.[0] ?? 0) + 1;
    const ink = Number(byId("inks").querySelector("input:checked")?.getAttribute("value"));
    this.#line = { key, numbers: [key, ink, ...this.#pen] };
    this.#sendSoon();
  }

  #lift() {
    this.#send();
    this.#line = null;
  }

  #sendSoon() {
    this.#timer ||= setTimeout(() => this.#send(), SEND_MS);
    this.#repaint();
  }

  #send() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    if (this.#line) this.#onChange({ [this.#line.key]: this.#line.numbers });
  }

  /** @param {(stroke: number) => boolean} matches */
  #erase(matches) {
    this.#line = null;
    const erased = this.#lines().filter(([, [stroke]]) => matches(stroke));
    this.#onChange(Object.fromEntries(erased.map(([key]) => [key, null])));
  }

  #repaint() {
    if (!this.#frame) this.#frame = requestAnimationFrame(() => this.#paint());
  }

  #paint() {
    this.#frame = 0;
    const context = contextOf(this.#canvas);
    context.clearRect(0, 0, this.#canvas.width, this.#canvas.height);
    Object.assign(context, { lineWidth: PEN_WIDTH, lineCap: "round", lineJoin: "round" });
    const lines = [...this.#lines().map(([, numbers]) => numbers), this.#line?.numbers ?? []];
    for (const line of lines.filter((numbers) => numbers.every(Number.isFinite))) {
      const [, ink, ...points] = line;
      context.strokeStyle = INKS[ink] ?? INKS[0];
      context.beginPath();
      // Slightly offset, so that a single point leaves a dot.
      context.moveTo(points[0] - 0.1, points[1]);
      for (let at = 0; at < points.length; at += 2) context.lineTo(points[at], points[at + 1]);
      context.stroke();
    }
    if (!this.#isMine || !this.#showsPen) return;
    Object.assign(context, { lineWidth: 4, strokeStyle: INKS[0] });
    context.strokeRect(this.#pen[0] - 14, this.#pen[1] - 14, 28, 28);
  }
}
