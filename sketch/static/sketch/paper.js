// The picture of the current turn: shows it, and keeps it in step with the room's.

import { contextOf } from "../rooms/canvas.js";
import { byId, renderer } from "../rooms/dom.js";
import { Raster } from "./raster.js";

/** @import { Mark } from "./types.js" */

const SEND_MS = 30;
// These keep a message within the room's limits.
const MAX_LINE_POINTS = 50;
const MAX_MESSAGE_MARKS = 40;

export class Paper {
  /** @type {Mark[]} */
  marks = [];
  /** The room takes no more marks. */
  isFinal = false;
  #turn = -1;
  #sent = 0;
  #isOwn = false;
  #timer = 0;
  #needsRepaint = false;
  #raster = new Raster();
  #context = contextOf(byId("paper", HTMLCanvasElement));
  #send;

  /** @param {(message: object) => void} send May lose it: the room's next `picture` tells. */
  constructor(send) {
    this.#send = send;
  }

  /** @param {number} turn A new one starts on clean paper. */
  showTurn(turn) {
    if (turn !== this.#turn) this.#replace(turn, [], false);
  }

  /** @param {{turn: number, marks: Mark[], is_final: boolean}} picture All that the room has. */
  receivePicture({ turn, marks, is_final: isFinal }) {
    const isAhead = this.#isOwn && turn === this.#turn && this.marks.length >= marks.length;
    if (isAhead && !isFinal) {
      this.#sent = marks.length;
      this.flush();
    } else {
      this.#replace(turn, marks, isFinal);
    }
  }

  /** @param {{marks: Mark[]}} draw */
  receiveMarks({ marks }) {
    for (const mark of marks) this.#paint(mark);
    this.#sent = this.marks.push(...marks);
  }

  /** @param {Mark} mark Of this page's own player. It shows at once. */
  draw(mark) {
    if (this.isFinal) return;
    this.#isOwn = true;
    this.#paint(mark);
    const unsent = this.marks.length > this.#sent ? this.marks.at(-1) : undefined;
    if (mark[0] === "line" && unsent?.[0] === "line" && unsent[1].length < MAX_LINE_POINTS) unsent[1].push(...mark[1]);
    else this.marks.push(mark);
    this.#timer ||= setTimeout(() => this.flush(), SEND_MS);
  }

  flush() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    while (this.#sent < this.marks.length) {
      const marks = this.marks.slice(this.#sent, this.#sent + MAX_MESSAGE_MARKS);
      this.#send({ type: "draw", turn: this.#turn, at: this.#sent, marks });
      this.#sent += marks.length;
    }
  }

  /** @type {(turn: number, marks: Mark[], isFinal: boolean) => void} */
  #replace(turn, marks, isFinal) {
    [this.#turn, this.marks, this.isFinal] = [turn, marks, isFinal];
    [this.#sent, this.#isOwn, this.#needsRepaint] = [marks.length, false, true];
    this.#render();
  }

  /** @param {Mark} mark */
  #paint(mark) {
    this.#needsRepaint ||= mark[0] === "undo";
    if (!this.#needsRepaint) this.#raster.apply(mark);
    this.#render();
  }

  #render = renderer(() => {
    if (this.#needsRepaint) this.#raster.repaint(this.marks);
    this.#needsRepaint = false;
    this.#raster.copyTo(this.#context);
  });
}
