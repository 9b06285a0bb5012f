// Cars. Their number follows the commuters; their routes are only for show.

import { ROAD } from "./city.js";
import { WAYS } from "./ground.js";

const MAX_CARS = 220;
const TILES_A_SECOND = 1.5;
const PAINTS = ["#f05a4f", "#ffd23f", "#f7f7fb", "#53b4f5", "#f7f7fb", "#b78cf2"];

/** @typedef {{x: number, y: number, way: number, along: number, paint: string}} Car */

/**
 * @template T
 * @param {T[]} choices
 */
function anyOf(choices) {
  return choices[Math.floor(Math.random() * choices.length)];
}

export class Traffic {
  /** @type {Car[]} */
  cars = [];
  /** @type {number[]} */
  #roads = [];

  /** @param {import("./city.js").City} city */
  constructor(city) {
    this.city = city;
  }

  cityChanged() {
    const { zones, served } = this.city;
    this.#roads = [...zones.keys()].filter((tile) => zones[tile] === ROAD && served[tile]);
    this.cars = this.cars.filter(({ x, y }) => this.city.zoneAt(x, y) === ROAD);
  }

  /** @param {number} seconds */
  drive(seconds) {
    const { side, figures } = this.city;
    const wanted = Math.min(MAX_CARS, this.#roads.length * 0.8, 1.5 * Math.sqrt(figures.travelling));
    if (this.cars.length < wanted) {
      const tile = anyOf(this.#roads);
      this.cars.push({ x: tile % side, y: Math.floor(tile / side), way: -1, along: 1, paint: anyOf(PAINTS) });
    }
    let spare = this.cars.length - Math.ceil(wanted);
    this.cars = this.cars.filter((car) => {
      car.along += seconds * TILES_A_SECOND * Math.sqrt(figures.speed / 100);
      if (car.along < 1) return true;
      return spare-- <= 0 && this.#turn(car);
    });
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {import("./camera.js").Camera} camera
   */
  draw(context, { left, top, tile }) {
    for (const { x, y, way, along, paint } of this.cars) {
      const [dx, dy] = WAYS[way];
      const px = left + (x + 0.5 + dx * along - dy * 0.19) * tile;
      const py = top + (y + 0.5 + dy * along + dx * 0.19) * tile;
      const [w, h] = dx ? [0.32 * tile, 0.17 * tile] : [0.17 * tile, 0.32 * tile];
      context.fillStyle = paint;
      context.fillRect(px - w / 2, py - h / 2, w, h);
      context.fillStyle = "rgb(20 30 60 / 55%)";
      context.fillRect(px + (dx * 0.03 - 0.06) * tile, py + (dy * 0.03 - 0.06) * tile, 0.12 * tile, 0.12 * tile);
    }
  }

  /**
   * Moves on to the next tile. False if there is no road to take from there.
   * @param {Car} car
   */
  #turn(car) {
    const [dx, dy] = WAYS[car.way] ?? [0, 0];
    [car.x, car.y, car.along] = [car.x + dx, car.y + dy, car.along % 1];
    const open = [0, 1, 2, 3].filter((way) => this.city.zoneAt(car.x + WAYS[way][0], car.y + WAYS[way][1]) === ROAD);
    car.way = anyOf(open.filter((way) => way !== (car.way + 2) % 4)) ?? open[0];
    return open.length > 0;
  }
}
