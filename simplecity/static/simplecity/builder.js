// Turns the chosen tool and two corners into a command, for mouse, touch and keyboard alike.

import { toast } from "../rooms/dom.js";
import { gettext } from "../rooms/text.js";
import { COSTS, OPEN, ROAD } from "./city.js";
import { describeLosses, describePrice } from "./texts.js";

// The map's delta arrives soon after a command is acknowledged.
const CONFIRMATION_MS = 150;

/** @import { Area, Point } from "./city.js" */

export class Builder {
  /** @type {number | null} The zone to build. Null is the Look tool. */
  tool = null;
  /** @type {Point | null} */
  anchor = null;
  /** True until the cursor moves after building. Advice is then shown, not the tile's details. */
  justBuilt = false;
  /** The draft was marked by taps, and waits for the Build button. */
  needsConfirmation = false;
  canUndo = false;
  onChange = () => {};

  /**
   * @param {import("./view.js").MapView} view
   * @param {import("./commands.js").Commands} commands
   */
  constructor(view, commands) {
    this.view = view;
    this.commands = commands;
  }

  /** @param {Point | null} point */
  pointAt(point) {
    const before = this.view.cursor;
    if (before?.x === point?.x && before?.y === point?.y) return;
    this.view.cursor = point;
    this.justBuilt = false;
    this.refresh();
  }

  begin() {
    this.anchor = this.tool === null ? null : this.view.cursor;
    this.refresh();
  }

  /** @param {Point} point The first tap marks one corner, and each later one the other. */
  tap(point) {
    this.pointAt(point);
    if (this.tool === null || this.anchor) return;
    this.needsConfirmation = true;
    this.begin();
  }

  cancel() {
    this.anchor = null;
    this.needsConfirmation = false;
    this.refresh();
  }

  undo() {
    if (!this.canUndo) return;
    [this.canUndo, this.justBuilt] = [false, true];
    this.cancel();
    this.commands.request("undo");
  }

  async finish() {
    const { view } = this;
    const plan = view.draft;
    this.justBuilt = Boolean(plan?.tiles.length);
    this.cancel();
    if (!plan?.tiles.length) return;
    if (!plan.affordable) {
      const values = { cost: plan.tiles.length * COSTS[plan.zone], money: view.city.stats.money };
      toast(gettext("That costs %(cost)s, and the city has %(money)s.", values));
      return;
    }
    view.pending.add(plan);
    await this.commands.request("setZoneArea", ...plan.area, plan.zone);
    setTimeout(() => {
      view.pending.delete(plan);
      view.redraw();
    }, CONFIRMATION_MS);
  }

  /** Also call it when the map or the money changes during a drag. */
  refresh() {
    const { view, anchor, tool } = this;
    view.draft = anchor && view.cursor && tool !== null ? this.#draft(anchor, view.cursor, tool) : null;
    view.redraw();
    this.onChange();
  }

  /**
   * @param {Point} from
   * @param {Point} to
   * @param {number} zone
   */
  #draft(from, to, zone) {
    const { city } = this.view;
    /** @type {Area} */
    const area = [from.x, from.y, to.x, to.y];
    if (zone === ROAD) {
      if (Math.abs(to.x - from.x) >= Math.abs(to.y - from.y)) area[3] = from.y;
      else area[2] = from.x;
    }
    const tiles = city.changedBy(area, zone);
    const cost = tiles.length * COSTS[zone];
    const affordable = cost <= city.stats.money;
    const demolished = tiles.filter(({ x, y }) => city.zoneAt(x, y) !== OPEN);
    const price = describePrice(zone, tiles.length, cost - city.stats.money);
    const losses = describeLosses(demolished.map(({ x, y }) => city.zoneAt(x, y)));
    return { area, zone, tiles, demolished, affordable, price, losses };
  }
}
