// What the server put into the editor's page.

import { byId } from "../rooms/dom.js";

/**
 * @type {{
 *   uid: string,
 *   state: import("./types.js").ServerState,
 *   blank: import("./types.js").Question,
 *   limits: Record<string, number>,
 * }}
 */
export const setup = JSON.parse(byId("setup").textContent ?? "");
export const { limits } = setup;
