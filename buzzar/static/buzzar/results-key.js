// Opens the results with the key that the host's page has stored in this browser.

import { byId } from "../rooms/dom.js";
import "../rooms/forms.js";
import "../rooms/identity.js";
import { browserStorage } from "../rooms/storage.js";

const form = byId("host-key", HTMLFormElement);
const key = browserStorage.getItem(`secret quiz host ${form.dataset.room}`);
if (key) {
  byId("secret", HTMLInputElement).value = key;
  form.submit();
}
