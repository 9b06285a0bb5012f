import { gettext } from "../rooms/text.js";

/** @import { View } from "./types.js" */

/** @param {{name: string} | undefined} player */
export const nameOf = (player) => player?.name || gettext("Somebody who left");

/** @type {(view: View, id: string | null) => string} */
export const nameIn = (view, id) => nameOf(view.players.find((player) => player.id === id));
