// A list for a screen that nobody scrolls. It shows only rows that fit whole.

import { byId, write } from "../rooms/dom.js";
import { gettext } from "../rooms/text.js";

const MAX_ROWS = 60;
export const SIZES = ["large", "medium", "small"];

/** @template T */
export class FittedList {
  /** How many items are on the screen. */
  shown = 0;
  #element;
  #build;
  #sizes;

  /**
   * @param {string} id Of an element whose height the layout limits.
   * @param {(item: T) => HTMLElement} build
   * @param {string[]} [sizes] Values of its `data-size`, the largest first.
   */
  constructor(id, build, sizes = [""]) {
    this.#element = byId(id);
    this.#build = build;
    this.#sizes = sizes;
  }

  /**
   * Shows all items in the largest size that holds them, or else as many as the smallest holds.
   * @param {T[]} items
   * @param {number} [first]
   */
  show(items, first = 0) {
    const rows = items.slice(first, first + MAX_ROWS).map(this.#build);
    for (const size of first ? this.#sizes.slice(-1) : this.#sizes) {
      this.#element.dataset.size = size;
      if (this.#fits(rows)) return;
    }
    let [enough, tooMany] = [1, rows.length];
    while (tooMany - enough > 1) {
      const count = Math.floor((enough + tooMany) / 2);
      if (this.#fits(rows.slice(0, count))) enough = count;
      else tooMany = count;
    }
    this.#fits(rows.slice(0, enough));
  }

  /** @param {HTMLElement[]} rows They stay in the list, whether they fit or not. */
  #fits(rows) {
    const list = this.#element;
    // A grid that is read down its columns has to be told how many rows it has.
    const columns = Number(getComputedStyle(list).getPropertyValue("--columns")) || 1;
    list.style.setProperty("--rows", String(Math.ceil(rows.length / columns)));
    list.replaceChildren(...rows);
    this.shown = rows.length;
    return list.scrollHeight <= list.clientHeight;
  }
}

/**
 * Shows the items that do not fit on further pages, and says which in the element `<id>-page`.
 * @template T
 * @extends {FittedList<T>}
 */
export class PagedList extends FittedList {
  first = 0;
  #statusId;

  /**
   * @param {string} id
   * @param {(item: T) => HTMLElement} build
   * @param {string[]} [sizes]
   */
  constructor(id, build, sizes) {
    super(id, build, sizes);
    this.#statusId = `${id}-page`;
  }

  /** @param {T[]} items */
  show(items) {
    if (this.first >= items.length) this.first = 0;
    super.show(items, this.first);
    const [first, last] = [this.first + 1, this.first + this.shown];
    const range = first === last ? first : `${first}–${last}`;
    const status = gettext("%(range)s of %(count)s", { range, count: items.length });
    write(this.#statusId, this.shown < items.length ? status : "");
  }

  /** It takes effect at the next `show`. */
  turnPage() {
    this.first += this.shown;
  }
}
