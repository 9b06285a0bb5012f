// Puts the browser's colour picker beside the accent's field, which may also be empty.

import { byId, el } from "../rooms/dom.js";

const field = byId("id_accent", HTMLInputElement);
const picker = el("input", { type: "color", ariaLabel: field.labels?.[0].textContent ?? "" });

function follow() {
  const colour = field.value.trim() || field.placeholder;
  if (/^#[0-9a-f]{6}$/i.test(colour)) picker.value = colour;
}

picker.oninput = () => (field.value = picker.value);
field.oninput = follow;
field.after(picker);
follow();
