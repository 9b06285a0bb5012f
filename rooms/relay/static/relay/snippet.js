// Copying and saving the snippet on the developers' page.

import { byId } from "../rooms/dom.js";
import { gettext } from "../rooms/text.js";

const COPIED_MS = 2000;

const snippet = byId("snippet");
const copy = byId("copy-snippet");

copy.addEventListener("click", () => {
  // The clipboard API is missing on a plain-HTTP address.
  getSelection()?.selectAllChildren(snippet);
  if (!document.execCommand("copy")) return;
  copy.textContent = gettext("Copied");
  setTimeout(() => (copy.textContent = gettext("Copy")), COPIED_MS);
});

const page = `<!doctype html>\n<meta charset="utf-8">\n${snippet.textContent}\n`;
byId("save-snippet", HTMLAnchorElement).href = `data:text/html,${encodeURIComponent(page)}`;
