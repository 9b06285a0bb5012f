// A button opens the dialog that its `data-opens` names. One with `data-closes` closes its own.

import { byId } from "./dom.js";

document.addEventListener("click", ({ target }) => {
  const button = target instanceof Element && target.closest("button");
  if (!button) return;
  const { opens, closes } = button.dataset;
  if (opens) byId(opens, HTMLDialogElement).showModal();
  if (closes !== undefined) button.closest("dialog")?.close();
});
