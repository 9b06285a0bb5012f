// The drawer's tools, and the finger, mouse or keys that use them.

import { pointerPosition } from "../rooms/canvas.js";
import { byId, comesFrom, onClick, show } from "../rooms/dom.js";
import { ARROW_STEPS } from "../rooms/keyboard.js";
import { clamp } from "../rooms/math.js";
import { COLOURS, HEIGHT, WHITE, WIDTH, visibleMarks } from "./raster.js";

/** @import { Paper } from "./paper.js" */
/** @import { Point } from "./types.js" */

const MIN_MOVE = 3;
const KEY_STEP = 25;
const SMALL_KEY_STEP = 5;

export class Pen {
  #canvas = byId("paper", HTMLCanvasElement);
  #tools = byId("tools", HTMLFormElement);
  #paper;
  #isEnabled = false;
  #isDown = false;
  /** @type {Point} */
  #at = [WIDTH / 2, HEIGHT / 2];

  /** @param {Paper} paper */
  constructor(paper) {
    this.#paper = paper;
    this.#followPointer();
    this.#canvas.addEventListener("keydown", (event) => this.#press(event));
    this.#canvas.addEventListener("blur", () => show("cursor", false));
    addEventListener("keydown", (event) => {
      const isUndo = (event.ctrlKey || event.metaKey) && !event.shiftKey && event.key.toLowerCase() === "z";
      if (isUndo && !comesFrom(event, "#chat-text, dialog")) this.#undo();
    });
    onClick("undo", () => this.#undo());
    onClick("clear", () => this.#isEnabled && visibleMarks(paper.marks).marks.length && paper.draw(["clear"]));
    for (const [index, input] of byId("colours").querySelectorAll("input").entries()) {
      input.style.setProperty("--paint", COLOURS[index]);
    }
    // Whoever picks a colour wants to paint with it.
    onClick("colours", () => this.#setting("tool").value === "eraser" && (this.#setting("tool").value = "pen"));
    this.#tools.addEventListener("change", () => this.#showColour());
  }

  /** @param {boolean} isEnabled */
  enable(isEnabled) {
    if (isEnabled === this.#isEnabled) return;
    [this.#isEnabled, this.#isDown] = [isEnabled, false];
    this.#canvas.classList.toggle("own", isEnabled);
    this.#tools.reset();
    this.#showColour();
    show("tools", isEnabled);
    show("cursor", false);
  }

  /** @param {string} name */
  #setting(name) {
    return /** @type {RadioNodeList} */ (this.#tools.elements.namedItem(name));
  }

  #showColour() {
    this.#tools.style.setProperty("--paint", COLOURS[Number(this.#setting("colour").value)]);
  }

  #followPointer() {
    const canvas = this.#canvas;
    canvas.addEventListener("pointerdown", (event) => {
      if (!this.#isEnabled || !event.isPrimary || event.button) return;
      canvas.setPointerCapture(event.pointerId);
      show("cursor", false);
      this.#isDown = false;
      this.#move(pointerPosition(canvas, event));
      this.#lower();
    });
    canvas.addEventListener("pointermove", (event) => {
      if (!event.isPrimary || !canvas.hasPointerCapture(event.pointerId)) return;
      // A fast hand moves several times in a frame.
      const moves = event.getCoalescedEvents?.() ?? [];
      for (const move of moves.length ? moves : [event]) this.#move(pointerPosition(canvas, move));
    });
    for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
      canvas.addEventListener(type, (event) => event.isPrimary && (this.#isDown = false));
    }
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const arrow = ARROW_STEPS[event.key];
    if (!this.#isEnabled || !(arrow || event.key === " ")) return;
    event.preventDefault();
    const step = event.shiftKey ? SMALL_KEY_STEP : KEY_STEP;
    if (arrow) this.#move({ x: this.#at[0] + arrow[0] * step, y: this.#at[1] + arrow[1] * step });
    else if (event.repeat) return;
    else if (this.#isDown) this.#isDown = false;
    else this.#lower();
    const cursor = byId("cursor");
    const { offsetLeft, offsetTop, offsetWidth } = this.#canvas;
    const [x, y] = this.#at.map((each) => (each * offsetWidth) / WIDTH);
    Object.assign(cursor.style, { left: `${offsetLeft + x}px`, top: `${offsetTop + y}px` });
    cursor.classList.toggle("down", this.#isDown);
    cursor.hidden = false;
  }

  /** @param {{x: number, y: number}} to */
  #move(to) {
    const [x, y] = [Math.round(clamp(to.x, 0, WIDTH - 1)), Math.round(clamp(to.y, 0, HEIGHT - 1))];
    if (this.#isDown && Math.hypot(x - this.#at[0], y - this.#at[1]) < MIN_MOVE) return;
    this.#at = [x, y];
    if (this.#isDown) this.#paper.draw(["line", [[x, y]]]);
  }

  #lower() {
    const tool = this.#setting("tool").value;
    const colour = tool === "eraser" ? WHITE : Number(this.#setting("colour").value);
    this.#isDown = tool !== "fill";
    if (tool === "fill") this.#paper.draw(["fill", colour, ...this.#at]);
    else this.#paper.draw(["pen", colour, Number(this.#setting("brush").value), ...this.#at]);
  }

  #undo() {
    this.#isDown = false;
    if (this.#isEnabled && visibleMarks(this.#paper.marks).canUndo) this.#paper.draw(["undo"]);
  }
}
