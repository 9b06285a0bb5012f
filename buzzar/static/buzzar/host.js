// The host's page: drawing the parts, and the single-key shortcuts.

import { byId, write } from "../rooms/dom.js";
import { gettext, ngettext } from "../rooms/text.js";
import { act, client, confirmed, onClick, updates } from "./host-client.js";
import { showLedger, showPeople } from "./host-people.js";
import { showRound } from "./host-round.js";
import { contenders, keepAwake, runTimer, show, showPodium } from "./parts.js";

// Commands are usually answered well within this, and a flickering notice would only worry.
const UNSENT_MS = 1000;

const slide = byId("slide", HTMLSelectElement);
let [frame, isPressed, unsentTimer] = [0, false, 0];

function render() {
  frame = 0;
  // A button that is replaced between press and release never gets its click.
  if (isPressed || !client.view.quiz) return;
  const { view } = client;
  show("desk", true);
  showRound(view);
  showPeople(view);
  showLedger(view);
  show("result", view.quiz.finished);
  show("ask-finish", !view.quiz.finished);
  showPodium(contenders(view));
  showUnsent(client.unsent);
  if (client.unsent) return;
  byId("credit-lag", HTMLInputElement).checked = view.quiz.creditLag;
  if (slide.value !== view.quiz.slide) slide.value = view.quiz.slide;
}

function renderSoon() {
  frame ||= requestAnimationFrame(render);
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
  const { target, key, repeat, ctrlKey, metaKey, altKey } = event;
  if (document.querySelector("dialog[open]") || !(target instanceof HTMLElement)) return;
  if (target.matches("input:not([type=radio], [type=number]), textarea")) {
    if (key === "Escape") target.blur();
    return;
  }
  if (repeat || ctrlKey || metaKey || altKey || !byId("use-keys", HTMLInputElement).checked) return;
  const letter = key.toLowerCase();
  if (letter === "p") {
    slide.selectedIndex = (slide.selectedIndex + 1) % slide.length;
    slide.dispatchEvent(new Event("change"));
  }
  const control = document.querySelector(`[data-key="${CSS.escape(letter)}"]`);
  if (!(control instanceof HTMLElement) || control.closest("[hidden]")) return;
  event.preventDefault();
  if (control.matches("button, [type=radio]")) control.click();
  else control.focus();
}

updates.addEventListener("change", renderSoon);
addEventListener("keydown", pressKey);
addEventListener("pointerdown", ({ target }) => {
  isPressed = target instanceof Element && target.closest("li button") !== null;
});
for (const type of ["pointerup", "pointercancel", "contextmenu"]) {
  addEventListener(type, () => {
    isPressed = false;
    renderSoon();
  });
}
slide.addEventListener("change", () => act("configure", { slide: slide.value }));
onClick("resume", () => act("resume"));
onClick("rematch", async () => {
  const text = gettext("Everybody starts again from 0 points. This result stays in the downloads.");
  if (await confirmed(gettext("Play a rematch?"), text, gettext("Start from 0"))) act("rematch");
});
onClick("ask-finish", async () => {
  const text = gettext(
    "Everybody sees the podium. You can then download the results, play a rematch or go back to the quiz.",
  );
  if (await confirmed(gettext("Finish the quiz?"), text, gettext("Show the podium"))) act("finish");
});
runTimer(client);
keepAwake();
