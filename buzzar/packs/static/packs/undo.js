// Deletions that can be taken back, the latest first.

import { byId, comesFrom, onClick, show, write } from "../rooms/dom.js";
import { gettext } from "../rooms/text.js";

const MAX_STEPS = 50;
const SHOWN_MS = 30_000;

/** @type {{text: string, restore: () => void}[]} */
const steps = [];
let timer = 0;

/** @param {string} text For screen readers. */
export const announce = (text) => write("spoken", text);

function draw() {
  show("undo-bar", steps.length);
  write("undo-text", steps.at(-1)?.text ?? "");
  clearTimeout(timer);
  timer = setTimeout(() => show("undo-bar", byId("undo-bar").matches(":focus-within")), SHOWN_MS);
}

/**
 * @param {string} text What was done.
 * @param {() => void} restore
 */
export function offerUndo(text, restore) {
  if (steps.push({ text, restore }) > MAX_STEPS) steps.shift();
  announce(gettext("%(done)s Control Z undoes it.", { done: text }));
  draw();
}

function undo() {
  steps.pop()?.restore();
  announce(gettext("Undone."));
  draw();
}

onClick("undo", undo);
onClick("undo-close", () => (byId("undo-bar").hidden = true));
addEventListener("keydown", (event) => {
  const isUndo = (event.ctrlKey || event.metaKey) && !event.shiftKey && event.key.toLowerCase() === "z";
  // A text box has its own undo.
  if (!isUndo || !steps.length || comesFrom(event, "textarea, input:not([type=checkbox], [type=radio])")) return;
  event.preventDefault();
  undo();
});
