// Takes whoever waits at a league's table into the next night, once it has started.

import { byId } from "../rooms/dom.js";

const POLL_MS = 10_000;

const form = byId("tonight", HTMLFormElement);

async function check() {
  if (document.hidden) return;
  // Without a connection, the next check will tell.
  const status = await fetch(form.dataset.statusUrl ?? "")
    .then((response) => response.json())
    .catch(() => null);
  if (status?.isRunning) form.querySelector("button")?.click();
}

setInterval(check, POLL_MS);
document.addEventListener("visibilitychange", check);
