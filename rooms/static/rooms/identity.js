// A tab remembers its seat tokens. They must not pass to whoever uses the browser next.

const now = document.querySelector("meta[name=player]")?.getAttribute("content");
if (now) {
  const before = sessionStorage.getItem("player") ?? now;
  // A guest who signs in brings their seats along.
  const signedIn = before.startsWith("guest") && now.startsWith("account");
  if (before !== now && !signedIn) sessionStorage.clear();
  sessionStorage.setItem("player", now);
}
