// The page's copy of the city. simplecity/deltas.py writes the messages.

export const [OPEN, HOME, SHOP, FACTORY, ROAD] = [0, 1, 2, 3, 4];
export const LOTS = [HOME, SHOP, FACTORY];
export const COSTS = [0, 2, 2, 2, 1];

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {[number, number, number, number]} Area Two opposite corners.
 * @typedef {[number, string][]} Patches
 *
 * @typedef {object} Stats
 * @property {number} time
 * @property {number} day
 * @property {number} hour
 * @property {number} money
 * @property {number} population
 * @property {number} peak
 * @property {number} rank
 * @property {number | null} nextRank
 * @property {number} jobs
 * @property {number} employed
 * @property {number} travelling
 * @property {number[]} need
 * @property {number} taxRate
 * @property {number} taxes
 * @property {number} upkeep
 * @property {boolean} broke
 * @property {number} districts
 * @property {boolean} paused
 * @property {number} speed
 */

/**
 * @param {Uint8Array} layer
 * @param {Patches} [patches]
 */
function patch(layer, patches = []) {
  for (const [first, text] of patches) {
    for (let at = 0; at < text.length; at++) layer[first + at] = text.charCodeAt(at) - 48;
  }
}

/**
 * @param {Area} area
 * @returns {Area} With the top left corner first.
 */
export function normalise([x1, y1, x2, y2]) {
  return [Math.min(x1, x2), Math.min(y1, y2), Math.max(x1, x2), Math.max(y1, y2)];
}

export class City {
  /** 0 while there is no city. */
  side = 0;
  zones = new Uint8Array();
  levels = new Uint8Array();
  served = new Uint8Array();
  overlay = new Uint8Array();
  overlayName = "";
  stats = /** @type {Stats} */ ({});
  /** @type {{step: number, money: number[], population: number[]}} */
  history = { step: 1, money: [], population: [] };

  /** @param {any} delta */
  apply(delta) {
    if ("side" in delta) {
      this.side = delta.side ?? 0;
      const layer = () => new Uint8Array(this.side ** 2);
      [this.zones, this.levels, this.served, this.overlay] = [layer(), layer(), layer(), layer()];
    }
    Object.assign(this.stats, delta.stats);
    patch(this.zones, delta.zones);
    patch(this.levels, delta.levels);
    patch(this.served, delta.served);
    if (delta.history) {
      const [step, first, money, population] = delta.history;
      this.history.step = step;
      this.history.money.splice(first, Infinity, ...money);
      this.history.population.splice(first, Infinity, ...population);
    }
  }

  /** @param {{name: string, fresh: boolean, patches: Patches}} delta */
  applyOverlay({ name, fresh, patches }) {
    if (name !== this.overlayName) return;
    if (fresh) this.overlay.fill(0);
    patch(this.overlay, patches);
  }

  /**
   * Undefined off the map.
   * @param {number} x
   * @param {number} y
   */
  zoneAt(x, y) {
    return x >= 0 && x < this.side ? this.zones[y * this.side + x] : undefined;
  }

  /**
   * The tiles that `setZoneArea` would change.
   * @param {Area} area
   * @param {number} zone
   */
  changedBy(area, zone) {
    const [left, top, right, bottom] = normalise(area);
    const tiles = [];
    for (let y = top; y <= bottom; y++) {
      for (let x = left; x <= right; x++) {
        const now = this.zoneAt(x, y);
        if (LOTS.includes(zone) ? now === OPEN : now !== zone) tiles.push({ x, y });
      }
    }
    return tiles;
  }

  /** @param {number} zone */
  count(zone) {
    return this.zones.reduce((sum, each) => sum + Number(each === zone), 0);
  }

  /** @returns {Point | undefined} The built tile that is nearest to the middle of all that is built. */
  get centre() {
    const built = [...this.zones.keys()]
      .filter((tile) => this.zones[tile] !== OPEN)
      .map((tile) => ({ x: (tile % this.side) + 0.5, y: Math.floor(tile / this.side) + 0.5 }));
    if (!built.length) return undefined;
    const [x, y] = /** @type {const} */ (["x", "y"]).map((axis) => built.reduce((sum, each) => sum + each[axis], 0) / built.length);
    const distance = (/** @type {Point} */ point) => Math.hypot(point.x - x, point.y - y);
    return built.reduce((nearest, each) => (distance(each) < distance(nearest) ? each : nearest));
  }

  /** @param {number} tile */
  lacksRoad(tile) {
    return !this.served[tile] && LOTS.includes(this.zones[tile]);
  }
}
