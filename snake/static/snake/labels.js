// The names over snakes' heads, and the marker over the player's own.

import { sign } from "./marks.js";
import { DEEP_INK, stamp } from "./paint.js";

/** @import { Pen } from "./paint.js" */

// In ems. Longer names are cut short with an ellipsis.
const WIDEST_NAME = 9;
const SIGN_SIZE = 1.3;

/**
 * @param {Pen} pen
 * @param {number} size
 * @param {string} family
 */
function useFont(pen, size, family) {
  pen.font = `700 ${size}px ${family}`;
  pen.textAlign = "center";
  pen.textBaseline = "middle";
}

export class Labels {
  /**
   * Keyed by the snake, so that a label is forgotten with it.
   * @type {WeakMap<object, {key: string, picture: HTMLCanvasElement}>}
   */
  #names = new WeakMap();
  #pen;
  #family;

  /**
   * @param {Pen} pen The board's, for measuring text.
   * @param {number} size Of the type, in device pixels.
   * @param {string} youLabel
   */
  constructor(pen, size, youLabel) {
    this.size = size;
    this.#pen = pen;
    this.#family = getComputedStyle(pen.canvas).fontFamily || "sans-serif";
    this.marker = this.#drawMarker(youLabel);
    this.signs = { prey: sign("prey", size * SIGN_SIZE), danger: sign("danger", size * SIGN_SIZE) };
  }

  /**
   * @param {object} snake
   * @param {{name: string, hue: number}} player
   */
  name(snake, { name, hue }) {
    const key = `${hue} ${name}`;
    let label = this.#names.get(snake);
    if (label?.key !== key) {
      label = { key, picture: this.#drawName(this.#shorten(name), hue) };
      this.#names.set(snake, label);
    }
    return label.picture;
  }

  /** @param {string} text */
  #measure(text) {
    useFont(this.#pen, this.size, this.#family);
    return this.#pen.measureText(text).width;
  }

  /** @param {string} name */
  #shorten(name) {
    const letters = [...name];
    let text = name;
    while (this.#measure(text) > WIDEST_NAME * this.size) {
      letters.pop();
      text = `${letters.join("").trimEnd()}…`;
    }
    return text;
  }

  /**
   * @param {string} text
   * @param {number} hue
   */
  #drawName(text, hue) {
    const { size } = this;
    const [width, height] = [this.#measure(text) + size / 2, size * 1.5];
    return stamp(width, height, (pen) => {
      useFont(pen, size, this.#family);
      pen.lineJoin = "round";
      pen.lineWidth = size * 0.3;
      pen.strokeStyle = DEEP_INK;
      pen.strokeText(text, width / 2, height / 2);
      pen.fillStyle = `hsl(${hue} 90% 84%)`;
      pen.fillText(text, width / 2, height / 2);
    });
  }

  /** @param {string} text */
  #drawMarker(text) {
    const { size } = this;
    const [width, height] = [Math.ceil(this.#measure(text) + size * 1.2), Math.ceil(size * 1.5)];
    const pointer = size * 0.4;
    return stamp(width, height + pointer, (pen) => {
      pen.fillStyle = "#fff";
      pen.roundRect(0, 0, width, height, height / 2);
      pen.moveTo(width / 2 - pointer, height - 1);
      pen.lineTo(width / 2 + pointer, height - 1);
      pen.lineTo(width / 2, height + pointer);
      pen.fill();
      useFont(pen, size, this.#family);
      pen.fillStyle = DEEP_INK;
      pen.fillText(text, width / 2, height * 0.54);
    });
  }
}
