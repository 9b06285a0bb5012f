// The host's page: drawing the parts, and the single-key shortcuts.

import { byId, onClick, renderer, show, write } from "../rooms/dom.js";
import { shortcutKey } from "../rooms/keyboard.js";
import { gettext, ngettext } from "../rooms/text.js";
import { act, client, confirmed, onPress, updates } from "./host-client.js";
import { showGuide, startGuide } from "./host-guide.js";
import { showNext } from "./host-next.js";
import { showLedger, showPeople } from "./host-people.js";
import { showPrepared } from "./host-prepared.js";
import { showRound, unmarkedWarning } from "./host-round.js";
import { showStakes } from "./host-stakes.js";
import { teamlessWarning } from "./host-teams.js";
import { keepAwake, runTimer, showPodium } from "./parts.js";

// Commands are usually answered well within this, and a flickering notice would only worry.
const UNSENT_MS = 1000;
const SLIDES = ["join", "round", "scores"];

const slide = byId("slide", HTMLSelectElement);
let unsentTimer = 0;

function render() {
  if (!client.view.quiz) return;
  const { view } = client;
  show("controls", true);
  showRound(view);
  if (view.pack) {
    showPrepared(view);
    showGuide(view);
  }
  showNext(view);
  showStakes(view);
  showPeople(view);
  showLedger(view);
  show("result", view.quiz.finished);
  show("ask-finish", !view.quiz.finished);
  showPodium(view);
  showUnsent(client.unsent);
  if (client.unsent) return;
  byId("credit-lag", HTMLInputElement).checked = view.quiz.creditLag;
  if (slide.value !== view.quiz.slide) slide.value = view.quiz.slide;
}

/** @param {number} count */
function showUnsent(count) {
  write(
    "unsent",
    ngettext("%(count)s action not sent yet", "%(count)s actions not sent yet", count),
  );
  if (count) {
    unsentTimer ||= setTimeout(() => show("unsent", true), UNSENT_MS);
    return;
  }
  clearTimeout(unsentTimer);
  unsentTimer = 0;
  show("unsent", false);
}

/** @param {KeyboardEvent} event */
function pressKey(event) {
  const { target, key, repeat } = event;
  if (document.querySelector("dialog[open]") || !(target instanceof HTMLElement)) return;
  if (target.matches("input:not([type=radio], [type=number]), textarea")) {
    if (key === "Escape") target.blur();
    return;
  }
  if (repeat || !byId("use-keys", HTMLInputElement).checked) return;
  const letter = shortcutKey(event);
  if (letter === "p") {
    slide.value = SLIDES[(SLIDES.indexOf(slide.value) + 1) % SLIDES.length];
    slide.dispatchEvent(new Event("change"));
  }
  const controls = document.querySelectorAll(`[data-key="${CSS.escape(letter)}"]`);
  const control = [...controls].find((each) => !each.closest("[hidden]"));
  if (!(control instanceof HTMLElement)) return;
  event.preventDefault();
  if (control.matches("button, [type=radio]")) control.click();
  else control.focus();
}

updates.addEventListener("change", renderer(render));
addEventListener("keydown", pressKey);
slide.addEventListener("change", () => act("configure", { slide: slide.value }));
onPress("resume", () => act("resume"));
onClick("rematch", async () => {
  const text = gettext("Everybody starts again from 0 points. This result stays in the downloads.");
  if (await confirmed(gettext("Play a rematch?"), text, gettext("Start from 0"))) act("rematch");
});
onClick("ask-finish", async () => {
  const text = gettext(
    "Everybody sees the podium. You can then download the results, play a rematch or go back to the quiz.",
  );
  const season = document.getElementById("season-table") ? ` ${gettext("Finishing adds the points to the season table.")}` : "";
  const warning = `${teamlessWarning(client.view)} ${unmarkedWarning(client.view, true)}`.trim();
  if (await confirmed(gettext("Finish the quiz?"), text + season, gettext("Show the podium"), warning)) act("finish");
});
if (document.getElementById("guide")) startGuide();
runTimer(client);
keepAwake();
