// The line under the map: about the marked area or the tile under the cursor, or else advice.

import { write } from "../rooms/dom.js";
import { gettext } from "../rooms/text.js";
import { OPEN, ROAD } from "./city.js";
import { adviceFor, describeTile } from "./texts.js";

// Stays within the room's rate limit on the largest map.
const THROTTLE_MS = 160;

export class Inspector {
  #isThrottled = false;
  #outdated = false;

  /** @param {import("./builder.js").Builder} builder */
  constructor(builder) {
    this.builder = builder;
    this.view = builder.view;
    this.commands = builder.commands;
  }

  refresh() {
    const { city, draft } = this.view;
    const subject = this.#subject();
    if (!city.side) return;
    if (draft) {
      const how = this.builder.needsConfirmation ? gettext("Tap a tile to stretch it.") : "";
      show(draft.price, draft.losses || how);
      return;
    }
    if (!subject) {
      if (this.commands.room.list.you === null) show(gettext("Look around"), gettext("Pick a building to see what it needs."));
      else show(gettext("Next"), adviceFor(city));
      return;
    }
    this.#outdated = true;
    if (this.#isThrottled) return;
    [this.#isThrottled, this.#outdated] = [true, false];
    this.commands.send("getTile", subject.x, subject.y);
    setTimeout(() => {
      this.#isThrottled = false;
      if (this.#outdated) this.refresh();
    }, THROTTLE_MS);
  }

  /** @param {string} reply To `getTile`. An error is ignored. */
  showTile(reply) {
    if (reply.startsWith("{") && this.#subject()) show(...describeTile(JSON.parse(reply)));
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
  write("hint-heading", heading);
  write("hint-text", text);
}
