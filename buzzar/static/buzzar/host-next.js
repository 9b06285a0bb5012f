// The host's form for the next question. What is in it survives a reload.

import { byId, onClick, onSubmit, show, write } from "../rooms/dom.js";
import { root } from "../rooms/room-page.js";
import { readSaved, tabStorage } from "../rooms/storage.js";
import { gettext } from "../rooms/text.js";
import { act, client, confirmed, updates } from "./host-client.js";
import { unmarkedWarning } from "./host-round.js";

const DRAFT = `quiz next question ${root.dataset.uid}`;
// A second press this soon after the first is a slip of the finger.
const BOUNCE_MS = 700;

const form = byId("next", HTMLFormElement);
const text = byId("next-question", HTMLInputElement);
const timer = byId("next-seconds", HTMLSelectElement);
const type = /** @type {RadioNodeList} */ (form.elements.namedItem("type"));
let startedAt = -Infinity;
let hasChosen = false;
// A question has been sent to the screens, and is not in the view yet.
let isShowing = false;
// In a pack, the form is put away until the host asks for it.
let isWanted = false;

/** @param {import("./quiz-client.js").Round} round On the screens, and not yet opened. */
const isWaiting = ({ played, question, skipped }) => !played && !skipped && question !== "";

/** @param {import("./host-client.js").HostView} view */
export function showNext({ quiz, round, pack }) {
  if (round.question || !client.unsent) isShowing = false;
  const number = round.number + Number(round.played);
  show("next", !quiz.finished && (!pack || (isWanted && !pack.autopilot)));
  if (pack) byId("own-question").setAttribute("aria-expanded", String(isWanted));
  write("start-label", pack ? gettext("Ask it") : gettext("Start question %(number)s", { number }));
  const replace = pack ? gettext("Replace it") : gettext("Replace question %(number)s", { number });
  write("stage", isWaiting(round) ? replace : gettext("Show it, open later"));
  if (!hasChosen && !pack) [type.value, timer.value] = [round.type, String(round.seconds)];
  if (!timer.value) timer.value = "0";
}

export function toggleOwnQuestion() {
  isWanted = !isWanted;
  showNext(client.view);
  if (isWanted) text.focus();
}

function saveDraft() {
  const choices = hasChosen && { type: type.value, seconds: timer.value };
  tabStorage.setItem(DRAFT, JSON.stringify({ text: text.value, choices }));
  show("stage", text.value);
}

/**
 * @param {number} round The serial of the one that it follows or replaces.
 * @param {string} question
 * @param {boolean} open
 */
const send = (round, question, open) =>
  act("nextRound", { round, questionType: type.value, question, seconds: Number(timer.value), open });

/** @param {boolean} open */
async function start(open) {
  if (open && performance.now() - startedAt < BOUNCE_MS) return;
  const { round } = client.view;
  // A mark that is on its way is not in the view yet.
  const warning = !client.unsent && unmarkedWarning(client.view, true);
  if (warning && !(await confirmed(gettext("Move on without marking?"), warning, gettext("Move on")))) return;
  if (open) startedAt = performance.now();
  // Leaving the form lets the single keys work again.
  if (document.activeElement === text) text.blur();
  const question = text.value;
  isShowing = !open;
  if (open && isWaiting(round)) await act("openRound");
  else if ((await send(round.serial, question, open)) && text.value === question) [text.value, isWanted] = ["", false];
  saveDraft();
  updates.dispatchEvent(new Event("change"));
}

const draft = readSaved(DRAFT);
text.value = draft?.text ?? "";
isWanted = text.value !== "";
if (draft?.choices) [hasChosen, type.value, timer.value] = [true, draft.choices.type, draft.choices.seconds];
saveDraft();

onSubmit("next", () => start(true));
onClick("stage", () => start(false));
text.addEventListener("input", saveDraft);
form.addEventListener("change", ({ target }) => {
  if (target === text) return;
  hasChosen = true;
  saveDraft();
  // Phones get ready for the type of a blank question. One that is shown opens as it was shown.
  const { round, pack } = client.view;
  if (!pack && !round.played && !round.question && !isShowing) send(round.serial, "", false);
});
