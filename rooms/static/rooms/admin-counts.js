// Keeps the member counts in the admin's list of rooms live.

const REFRESH_MS = 2000;

async function refresh() {
  const shown = document.querySelectorAll("[data-count-of]");
  if (document.hidden || !shown.length) return;
  // Not the lobby's socket, which says nothing of unlisted rooms.
  const ids = Array.from(shown, (place) => place.getAttribute("data-count-of"));
  const response = await fetch(`counts?ids=${ids.join()}`).catch(() => null);
  if (!response?.ok || response.redirected) return;
  const counts = await response.json();
  shown.forEach((place, index) => (place.textContent = counts[ids[index] ?? ""] ?? 0));
}

setInterval(refresh, REFRESH_MS);
