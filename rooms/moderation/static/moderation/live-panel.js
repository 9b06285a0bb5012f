// Keeps an admin page's live panel fresh, by fetching the page again.

import { refill } from "../rooms/dom.js";

const REFRESH_MS = 2000;

async function refresh() {
  const panel = document.getElementById("live-panel");
  if (!panel || document.hidden) return;
  const response = await fetch(location.href).catch(() => null);
  if (!response?.ok) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const fresh = page.getElementById("live-panel");
  if (fresh) refill(panel, fresh.childNodes);
}

setInterval(refresh, REFRESH_MS);
