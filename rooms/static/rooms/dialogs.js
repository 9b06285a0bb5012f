// A button opens the dialog that its `data-opens` names. One with `data-closes` closes its own.
// A dialog with `data-light-dismiss` also closes at a click beside it.

import { byId } from "./dom.js";

document.addEventListener("click", ({ target }) => {
  if (target instanceof HTMLDialogElement && "lightDismiss" in target.dataset) target.close();
  const button = target instanceof Element && target.closest("button");
  if (!button) return;
  const { opens, closes } = button.dataset;
  // Closing comes first, so that the next dialog returns the focus to the page.
  if (closes !== undefined) button.closest("dialog")?.close();
  if (opens) byId(opens, HTMLDialogElement).showModal();
});
