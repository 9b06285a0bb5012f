// The dialog that reports a player or the room.

import { byId, comesFrom, el } from "../rooms/dom.js";
import { post } from "../rooms/http.js";
import { gettext } from "../rooms/text.js";

const form = byId("report-form", HTMLFormElement);
const whom = byId("report-seat", HTMLSelectElement);
const error = byId("report-error");
const theRoom = whom.options[0];

async function listPeople() {
  form.reset();
  form.hidden = false;
  byId("report-thanks").hidden = error.hidden = true;
  try {
    const response = await fetch(form.action, { headers: { Accept: "application/json" } });
    /** @type {{seat: string, name: string}[]} */
    const people = await response.json();
    const options = people.map(({ seat, name }) => el("option", { value: seat }, name));
    whom.replaceChildren(theRoom, ...options);
  } catch {
    showError(gettext("The list of players could not be loaded."));
  }
}

/** @param {string} text */
function showError(text) {
  error.hidden = false;
  error.textContent = text;
}

document.addEventListener("click", (event) => comesFrom(event, "[data-opens=report]") && listPeople());

form.addEventListener("submit", async (event) => {
  if (event.submitter?.hasAttribute("formmethod")) return;
  event.preventDefault();
  const fields = [...new FormData(form)].map(([name, value]) => [name, String(value)]);
  try {
    await post(form.action, Object.fromEntries(fields));
    form.hidden = true;
    byId("report-thanks").hidden = false;
    byId("report-done").focus();
  } catch (refusal) {
    showError(/** @type {Error} */ (refusal).message);
  }
});
