// Keeps an admin page's live panel fresh, by fetching the page again.

const REFRESH_MS = 2000;

async function refresh() {
  const panel = document.getElementById("live-panel");
  // Not under a moderator's hand: the rows would shift between aiming and clicking.
  if (!panel || document.hidden || panel.querySelector("table:hover, :focus-visible")) return;
  const response = await fetch(location.href).catch(() => null);
  if (!response?.ok) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const fresh = page.getElementById("live-panel");
  if (fresh && !fresh.isEqualNode(panel)) panel.replaceWith(fresh);
}

setInterval(refresh, REFRESH_MS);
