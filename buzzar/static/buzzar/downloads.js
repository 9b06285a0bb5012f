// The host's buttons that download the results. The page has them in two places.

import { el } from "../rooms/dom.js";
import { csrfToken } from "../rooms/forms.js";
import { sitePath } from "../rooms/paths.js";
import { gettext, pgettext } from "../rooms/text.js";
import { client } from "./host-client.js";

// Safari reads the file only once its user has allowed the download.
const KEEP_FILE_MS = 300_000;
/** @type {Record<string, string>} */
const TABLE_NAMES = {
  points: pgettext("file name", "points"),
  rounds: pgettext("file name", "rounds"),
  answers: pgettext("file name", "answers"),
  ledger: pgettext("file name", "ledger"),
};

let isBusy = false;

/** @param {string} text Shown beside the buttons, since a dialog would cover a toast. */
function say(text) {
  for (const status of document.querySelectorAll(".download-status")) status.textContent = text;
}

/**
 * @param {string} format
 * @param {string} [table]
 * @returns {Promise<string>} What went wrong, if anything did.
 */
async function download(format, table) {
  // Where the decimal sign is a comma, Excel expects semicolons.
  const delimiter = (1.5).toLocaleString().includes(",") ? ";" : ",";
  const body = JSON.stringify({ ...client.credentials, format, table, delimiter });
  const headers = { "X-CSRFToken": csrfToken() };
  const response = await fetch(sitePath("/api/game/export"), { method: "POST", headers, body });
  if (!response.ok) return (await response.json()).message;
  const href = URL.createObjectURL(await response.blob());
  el("a", { href, download: `${client.view.quiz.title} ${table ? TABLE_NAMES[table] : pgettext("file name", "results")}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_FILE_MS);
  return "";
}

document.addEventListener("click", async (event) => {
  if (!(event.target instanceof HTMLElement) || isBusy || event.detail > 1) return;
  const { downloadFormat, downloadTable } = event.target.dataset;
  if (!downloadFormat) return;
  isBusy = true;
  say(gettext("Preparing the file…"));
  say(await download(downloadFormat, downloadTable).catch(() => gettext("The download failed. Try again.")));
  isBusy = false;
});
