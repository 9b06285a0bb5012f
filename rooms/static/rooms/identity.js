// A tab remembers its seat tokens, and the browser keeps longer-lived ones under names that begin
// with "secret ". They must not pass to whoever uses the browser next.

const now = document.querySelector("meta[name=player]")?.getAttribute("content");

/**
 * @param {Storage} storage
 * @param {string} player
 */
function hasChangedHands(storage, player) {
  const before = storage.getItem("player") ?? player;
  storage.setItem("player", player);
  // A guest who signs in brings their seats along.
  return before !== player && !(before.startsWith("guest") && player.startsWith("account"));
}

if (now && hasChangedHands(sessionStorage, now)) {
  sessionStorage.clear();
  sessionStorage.setItem("player", now);
}
if (now && hasChangedHands(localStorage, now)) {
  for (const name of Object.keys(localStorage)) {
    if (name.startsWith("secret ")) localStorage.removeItem(name);
  }
}
