// The line under the map: about the tile under the cursor, or else advice.

import { byId } from "../rooms/dom.js";
import { gettext } from "../rooms/text.js";
import { OPEN, ROAD } from "./city.js";
import { advise, describeTile } from "./words.js";

// Keeps within what a room allows on the largest map.
const ASK_EVERY_MS = 160;

export class Inspector {
  #asking = false;
  #outdated = false;

  /** @param {import("./builder.js").Builder} builder */
  constructor(builder) {
    this.builder = builder;
    this.view = builder.view;
    this.commands = builder.commands;
  }

  async refresh() {
    const { city } = this.view;
    const subject = this.#subject();
    if (!city.side) return;
    if (!subject) {
      show(gettext("Next"), advise(city) ?? "");
      return;
    }
    this.#outdated = true;
    if (this.#asking) return;
    [this.#asking, this.#outdated] = [true, false];
    const reply = await this.commands.ask("getTile", subject.x, subject.y);
    if (reply?.startsWith("{") && this.#subject()) show(...describeTile(JSON.parse(reply)));
    setTimeout(() => {
      this.#asking = false;
      if (this.#outdated) this.refresh();
    }, ASK_EVERY_MS);
  }

  #subject() {
    const { cursor, city, draft } = this.view;
    if (!cursor || draft || this.builder.justBuilt) return null;
    const zone = city.zoneAt(cursor.x, cursor.y);
    return this.builder.tool === null || (zone !== OPEN && zone !== ROAD) ? cursor : null;
  }
}

/**
 * @param {string} heading
 * @param {string} text
 */
function show(heading, text) {
  byId("hint-heading").textContent = heading;
  // Screen readers speak each change, so it must be a real one.
  if (byId("hint-text").textContent !== text) byId("hint-text").textContent = text;
}
