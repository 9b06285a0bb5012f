// Cars. Their number follows the commuters; their routes are only for show.

import { fillRect } from "../rooms/canvas.js";
import { randomChoice } from "../rooms/math.js";
import { ROAD } from "./city.js";
import { DIRECTIONS } from "./ground.js";

const MAX_CARS = 220;
const TILES_PER_SECOND = 1.5;
const COLOURS = ["#f05a4f", "#ffd23f", "#f7f7fb", "#53b4f5", "#f7f7fb", "#b78cf2"];

/** @typedef {{x: number, y: number, direction: number, along: number, colour: string}} Car */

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
    const { side, stats } = this.city;
    const wanted = Math.min(MAX_CARS, this.#roads.length * 0.8, 1.5 * Math.sqrt(stats.travelling));
    if (this.cars.length < wanted) {
      const tile = randomChoice(this.#roads);
      this.cars.push({ x: tile % side, y: Math.floor(tile / side), direction: -1, along: 1, colour: randomChoice(COLOURS) });
    }
    let spare = this.cars.length - Math.ceil(wanted);
    this.cars = this.cars.filter((car) => {
      car.along += seconds * TILES_PER_SECOND * Math.sqrt(stats.speed / 100);
      if (car.along < 1) return true;
      return spare-- <= 0 && this.#turn(car);
    });
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {import("./camera.js").Camera} camera
   */
  draw(context, { left, top, tile }) {
    for (const { x, y, direction, along, colour } of this.cars) {
      const [dx, dy] = DIRECTIONS[direction];
      const px = left + (x + 0.5 + dx * along - dy * 0.19) * tile;
      const py = top + (y + 0.5 + dy * along + dx * 0.19) * tile;
      const [w, h] = dx ? [0.32 * tile, 0.17 * tile] : [0.17 * tile, 0.32 * tile];
      fillRect(context, colour, px - w / 2, py - h / 2, w, h);
      fillRect(context, "rgb(20 30 60 / 55%)", px + (dx * 0.03 - 0.06) * tile, py + (dy * 0.03 - 0.06) * tile, 0.12 * tile, 0.12 * tile);
    }
  }

  /**
   * Moves on to the next tile. False if there is no road to take from there.
   * @param {Car} car
   */
  #turn(car) {
    const [dx, dy] = DIRECTIONS[car.direction] ?? [0, 0];
    [car.x, car.y, car.along] = [car.x + dx, car.y + dy, car.along % 1];
    const open = [0, 1, 2, 3].filter((direction) => this.city.zoneAt(car.x + DIRECTIONS[direction][0], car.y + DIRECTIONS[direction][1]) === ROAD);
    car.direction = randomChoice(open.filter((direction) => direction !== (car.direction + 2) % 4)) ?? open[0];
    return open.length > 0;
  }
}
