// The names over snakes' heads, and the marker over the player's own.

import { createCanvas, fillRoundRect } from "../rooms/canvas.js";
import { gettext } from "../rooms/text.js";
import { DARK_NAVY } from "./drawing.js";
import { createIcon } from "./icons.js";

// In ems. Longer names are cut short with an ellipsis.
const MAX_NAME_WIDTH = 9;
const ICON_SIZE = 1.3;

export class Labels {
  /**
   * Keyed by the snake, so that a label is forgotten with it.
   * @type {WeakMap<object, {key: string, picture: HTMLCanvasElement}>}
   */
  #names = new WeakMap();
  #context;
  #family;

  /**
   * @param {CanvasRenderingContext2D} context The board's, for measuring text.
   * @param {number} size Of the font, in device pixels.
   */
  constructor(context, size) {
    this.size = size;
    this.#context = context;
    this.#family = getComputedStyle(context.canvas).fontFamily || "sans-serif";
    this.marker = this.#drawMarker(gettext("You"));
    this.icons = { prey: createIcon("prey", size * ICON_SIZE), danger: createIcon("danger", size * ICON_SIZE) };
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

  /** @param {CanvasRenderingContext2D} context */
  #useFont(context) {
    context.font = `700 ${this.size}px ${this.#family}`;
    context.textAlign = "center";
    context.textBaseline = "middle";
  }

  /** @param {string} text */
  #measure(text) {
    this.#useFont(this.#context);
    return this.#context.measureText(text).width;
  }

  /** @param {string} name */
  #shorten(name) {
    const letters = [...name];
    let text = name;
    while (this.#measure(text) > MAX_NAME_WIDTH * this.size) {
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
    return createCanvas(width, height, (context) => {
      this.#useFont(context);
      context.lineJoin = "round";
      context.lineWidth = size * 0.3;
      context.strokeStyle = DARK_NAVY;
      context.strokeText(text, width / 2, height / 2);
      context.fillStyle = `hsl(${hue} 90% 84%)`;
      context.fillText(text, width / 2, height / 2);
    });
  }

  /** @param {string} text */
  #drawMarker(text) {
    const { size } = this;
    const [width, height] = [Math.ceil(this.#measure(text) + size * 1.2), Math.ceil(size * 1.5)];
    const pointer = size * 0.4;
    return createCanvas(width, height + pointer, (context) => {
      fillRoundRect(context, "#fff", 0, 0, width, height, height / 2);
      context.beginPath();
      context.moveTo(width / 2 - pointer, height - 1);
      context.lineTo(width / 2 + pointer, height - 1);
      context.lineTo(width / 2, height + pointer);
      context.fill();
      this.#useFont(context);
      context.fillStyle = DARK_NAVY;
      context.fillText(text, width / 2, height * 0.54);
    });
  }
}
