// The editor's page: the pack's own settings, whether it is saved, and what is unfinished.

import { byId, el, keyed, onClick, refill, show, toast, write } from "../rooms/dom.js";
import { gettext, ngettext } from "../rooms/text.js";
import { draft } from "./draft.js";
import { acceptFiles } from "./dropped-files.js";
import { uploads } from "./media.js";
import { drawMissingMedia } from "./missing-media.js";
import { drawOutline, showQuestion } from "./outline.js";

const MAX_LISTED = 30;

const { saver } = draft;
const title = byId("title", HTMLInputElement);
const description = byId("description", HTMLTextAreaElement);
const speedBonus = byId("speed-bonus", HTMLInputElement);

const siteName = document.querySelector(".brand span")?.textContent;
const isUnsaved = () => saver.pending.length > 0 || uploads.running > 0;

function drawSettings() {
  const { content } = draft;
  if (title.value !== content.title) title.value = content.title;
  if (description.value !== content.description) description.value = content.description;
  speedBonus.checked = content.speed_bonus;
  document.title = `${content.title || title.placeholder} · ${siteName}`;
}

function drawUnfinished() {
  const unfinished = draft.questions.flatMap(({ id }, index) =>
    draft.problems[id] ? [{ id, number: index + 1 }] : [],
  );
  write("question-count", ngettext("%(count)s question", "%(count)s questions", draft.questions.length));
  write("unfinished-count", ngettext("%(count)s unfinished", "%(count)s unfinished", unfinished.length));
  for (const id of ["unfinished", "unfinished-count"]) show(id, unfinished.length);
  const text = ngettext(
    "%(count)s question is unfinished, and is left out when you host the quiz:",
    "%(count)s questions are unfinished, and are left out when you host the quiz:",
    unfinished.length,
  );
  write("unfinished-text", text);
  const links = unfinished.slice(0, MAX_LISTED).map(({ id, number }) => {
    const link = el("button", { className: "button small", onclick: () => showQuestion(id) }, String(number));
    link.setAttribute("aria-label", gettext("Question %(number)s", { number }));
    return keyed(id, link);
  });
  refill(byId("unfinished-list"), unfinished.length > MAX_LISTED ? [...links, el("span", {}, "…")] : links);
}

function drawStatus() {
  const { error, isRefused, pending } = saver;
  const hasFailed = error !== null && pending.length > 0;
  byId("save-state").dataset.state = hasFailed ? "failed" : isUnsaved() ? "saving" : "live";
  write("save-state", hasFailed ? gettext("Not saved") : isUnsaved() ? gettext("Saving…") : gettext("Saved"));
  const waiting = gettext("The site cannot be reached. Keep typing: your changes wait in this browser.");
  show("save-problem", hasFailed || isRefused);
  write("save-problem-text", error?.code === "offline" ? waiting : (error?.message ?? ""));
  show("discard", hasFailed && isRefused && error.code !== "no_such_pack");
}

function draw() {
  drawSettings();
  drawOutline();
  drawUnfinished();
  drawMissingMedia();
  drawStatus();
}

/**
 * Hosting, exporting and the like use the stored pack, so they wait for what was just typed.
 * @param {MouseEvent} event
 */
async function saveFirst(event) {
  const control = event.target instanceof Element && event.target.closest("a[href^='/'], .pack-actions button");
  if (!(control instanceof HTMLElement) || !saver.pending.length || event.ctrlKey || event.metaKey) return;
  if (saver.isRefused && control.closest(".site-header, [data-leaves]")) return;
  event.preventDefault();
  if (await saver.flush()) control.click();
  else toast(gettext("Your latest changes are not saved yet."));
}

title.oninput = () => draft.change({ op: "edit_pack", title: title.value });
description.oninput = () => draft.change({ op: "edit_pack", description: description.value });
speedBonus.onchange = () => draft.change({ op: "edit_pack", speed_bonus: speedBonus.checked });
document.querySelector(".editor-bar .primary")?.addEventListener("click", (event) => {
  if (saver.pending.length || draft.questions.some(({ id }) => !draft.problems[id])) return;
  event.preventDefault();
  toast(gettext("Finish at least one question first."));
});
onClick("discard", () => saver.discard());
document.addEventListener("click", saveFirst);
addEventListener("beforeunload", (event) => isUnsaved() && event.preventDefault());
addEventListener("pageshow", ({ persisted }) => persisted && saver.sync());
draft.addEventListener("change", draw);
draft.addEventListener("status", drawStatus);
draft.addEventListener("conflict", () =>
  toast(gettext("That question was also changed in another tab. The other version is kept below it.")),
);

acceptFiles();
draw();
for (const control of [title, description, speedBonus]) control.disabled = false;
if (saver.pending.length) saver.sync();
const [first, second] = draft.questions;
if (location.hash === "#unfinished") byId("unfinished").focus();
else if (location.hash) showQuestion(location.hash.replace("#question-", ""));
else if (first && !second && !first.text && !draft.content.title) {
  showQuestion(first.id);
  title.focus();
  scrollTo(0, 0);
}
