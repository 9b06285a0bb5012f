// What a mark is worth. It belongs to the quiz, so every host's device shows the same.

import { byId } from "../rooms/dom.js";
import { act, client, updates } from "./host-client.js";

// The view can lag behind the typing for this long.
const TYPING_MS = 1000;

const STAKES = /** @type {const} */ ([
  { name: "rightPoints", field: byId("worth", HTMLInputElement), sign: 1 },
  { name: "wrongPoints", field: byId("penalty", HTMLInputElement), sign: -1 },
]);
let typingTimer = 0;

/** @param {import("./host-client.js").HostView} view */
export function showStakes({ stakes }) {
  if (typingTimer || client.unsent) return;
  for (const { name, field, sign } of STAKES) {
    const isHalfTyped = field === document.activeElement && !field.validity.valid;
    if (!isHalfTyped && field.valueAsNumber !== sign * stakes[name]) field.value = String(sign * stakes[name]);
  }
}

/**
 * If not, the browser says what is wrong with the field.
 * @param {boolean} right
 */
export const hasStake = (right) => STAKES[right ? 0 : 1].field.reportValidity();

for (const { name, field, sign } of STAKES) {
  const showAgain = () => updates.dispatchEvent(new Event("change"));
  field.addEventListener("blur", showAgain);
  field.addEventListener("input", () => {
    if (field.validity.valid) act("configure", { [name]: sign * field.valueAsNumber });
    clearTimeout(typingTimer);
    typingTimer = setTimeout(() => {
      typingTimer = 0;
      showAgain();
    }, TYPING_MS);
  });
}
