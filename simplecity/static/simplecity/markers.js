// What is drawn over the city: overlays, warnings, plans and labels.

import { fillOval, fillRect, fillRoundRect } from "../rooms/canvas.js";
import { clamp, TAU } from "../rooms/math.js";
import { normalise } from "./city.js";
import { LAND } from "./ground.js";

const MAX_CROWD = 12;
const MAX_POLLUTION = 4;

/** @import { Area, City, Point } from "./city.js" */

export class Markers {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {import("./camera.js").Camera} camera
   */
  constructor(context, camera) {
    this.context = context;
    this.camera = camera;
  }

  /**
   * Higher values are drawn larger, so that they do not differ by colour alone.
   * @param {City} city
   */
  overlay({ overlay, overlayName, side }) {
    const { context, camera } = this;
    const { tile } = camera;
    camera.eachVisible((x, y, px, py) => {
      const grade = overlay[y * side + x];
      if (!grade) return;
      if (overlayName === "people") {
        const fraction = grade / MAX_CROWD;
        const colour = `hsl(${52 - 40 * fraction} 100% ${82 - 22 * fraction}%)`;
        fillOval(context, colour, px + tile / 2, py + tile / 2, tile * (0.07 + 0.42 * fraction));
      } else {
        const fraction = grade / MAX_POLLUTION;
        const inset = tile * (0.44 - 0.4 * fraction);
        const colour = `hsl(${285 + 40 * fraction} 85% ${84 - 24 * fraction}% / 85%)`;
        fillRect(context, colour, px + inset, py + inset, tile - 2 * inset, tile - 2 * inset);
      }
    });
  }

  /**
   * A no-entry sign on each lot that no road serves.
   * @param {City} city
   */
  roadless(city) {
    const { context, camera } = this;
    const radius = camera.tile * 0.17;
    const [discs, bars] = [new Path2D(), new Path2D()];
    camera.eachVisible((x, y, px, py) => {
      if (!city.lacksRoad(y * city.side + x)) return;
      const [cx, cy] = [px + camera.tile * 0.78, py + camera.tile * 0.22];
      discs.moveTo(cx + radius, cy);
      discs.arc(cx, cy, radius, 0, TAU);
      bars.rect(cx - radius * 0.65, cy - radius * 0.2, radius * 1.3, radius * 0.4);
    });
    context.fillStyle = "#d92d3f";
    context.fill(discs);
    context.fillStyle = "#fff";
    context.fill(bars);
  }

  /**
   * @param {Point[]} tiles
   * @param {number} zone
   */
  plan(tiles, zone) {
    const { left, top, tile } = this.camera;
    this.context.fillStyle = `${LAND[zone].ink}aa`;
    for (const { x, y } of tiles) this.context.fillRect(left + x * tile + 1, top + y * tile + 1, tile - 2, tile - 2);
  }

  /** @param {Point[]} tiles */
  crossOut(tiles) {
    const { context, camera } = this;
    const [near, far] = [0.25 * camera.tile, 0.75 * camera.tile];
    context.beginPath();
    for (const { x, y } of tiles) {
      const [left, top] = this.#box([x, y, x, y]);
      for (const [from, to] of [[near, far], [far, near]]) {
        context.moveTo(left + from, top + near);
        context.lineTo(left + to, top + far);
      }
    }
    for (const [style, width] of /** @type {const} */ ([["#fff", 0.22], ["#d92d3f", 0.12]])) {
      context.strokeStyle = style;
      context.lineWidth = width * camera.tile;
      context.stroke();
    }
  }

  /**
   * @param {Area} area
   * @param {string} colour
   */
  outline(area, colour) {
    const { context } = this;
    for (const [style, width] of /** @type {const} */ ([["#12162b", 4], [colour, 2]])) {
      context.strokeStyle = style;
      context.lineWidth = width * devicePixelRatio;
      context.strokeRect(...this.#box(area));
    }
  }

  /**
   * Above the area, where no finger hides it, and always within the canvas.
   * @param {Area} area
   * @param {string} text
   * @param {string} colour
   */
  label(area, text, colour) {
    const { context, camera } = this;
    const [x, y, w] = this.#box(area);
    const em = 14 * devicePixelRatio;
    context.font = `700 ${em}px system-ui, sans-serif`;
    const [width, height] = [Math.min(camera.width, context.measureText(text).width + em), 1.8 * em];
    const left = clamp(x + w / 2 - width / 2, 0, camera.width - width);
    const top = clamp(y - height - em / 2, 0, camera.height - height);
    fillRoundRect(context, colour, left, top, width, height, em / 2);
    context.fillStyle = "#12162b";
    context.textBaseline = "middle";
    context.fillText(text, left + em / 2, top + height / 2, width - em);
  }

  /**
   * @param {Area} area
   * @returns {[number, number, number, number]}
   */
  #box(area) {
    const { left, top, tile } = this.camera;
    const [x1, y1, x2, y2] = normalise(area);
    return [left + x1 * tile, top + y1 * tile, (x2 - x1 + 1) * tile, (y2 - y1 + 1) * tile];
  }
}
