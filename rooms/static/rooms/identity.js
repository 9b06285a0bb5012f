// A tab remembers its seat tokens, and the browser keeps longer-lived ones under names that begin
// with "secret ". They must not pass to whoever uses the browser next.

import { browserStorage, tabStorage } from "./storage.js";

const now = document.querySelector("meta[name=player]")?.getAttribute("content");

/**
 * @param {import("./storage.js").SafeStorage} storage
 * @param {string} player
 */
function hasChangedHands(storage, player) {
  const before = storage.getItem("player") ?? player;
  storage.setItem("player", player);
  // A guest who signs in brings their seats along.
  return before !== player && !(before.startsWith("guest") && player.startsWith("account"));
}

if (now && hasChangedHands(tabStorage, now)) {
  for (const name of tabStorage.keys()) if (name !== "player") tabStorage.removeItem(name);
}
if (now && hasChangedHands(browserStorage, now)) {
  for (const name of browserStorage.keys()) if (name.startsWith("secret ")) browserStorage.removeItem(name);
}
