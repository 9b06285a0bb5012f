// The host's links to other devices, and settings.

import { byId, closeDialogs, onClick, toast, write } from "../rooms/dom.js";
import { post } from "../rooms/http.js";
import { root } from "../rooms/room-page.js";
import { gettext } from "../rooms/text.js";
import { act, client, confirmed, newTicket } from "./host-client.js";

/**
 * @param {string} route
 * @param {string} heading
 * @param {string} text Its `{}` becomes the link without its secret.
 * @param {Record<string, string>} [fields]
 */
export async function showLink(route, heading, text, fields = {}) {
  closeDialogs();
  const answer = await post(`${root.dataset.url}quiz/${route}`, { ...client.credentials, ...fields }).catch(
    (why) => toast(why.message),
  );
  if (!answer) return;
  write("link-heading", heading);
  write("link-text", text.replace("{}", answer.link.split("#")[0]));
  write("link-code", answer.code ?? "");
  byId("link-url", HTMLInputElement).value = answer.link;
  byId("link-qr").replaceChildren(
    ...new DOMParser().parseFromString(answer.qr, "text/html").body.children,
  );
  byId("link", HTMLDialogElement).showModal();
}

async function signOutOthers() {
  closeDialogs();
  const text = gettext(
    "Every host link that you have shared stops working. This device stays in control.",
  );
  if (!(await confirmed(gettext("Sign out other hosts?"), text, gettext("Sign them out")))) return;
  const { page } = client;
  page.socket.close();
  page.ticket = (await newTicket(true).catch((why) => toast(why.message))) ?? page.ticket;
  page.socket.open();
}

onClick("show-host-link", () => {
  const text = gettext(
    "Whoever has this link can run the quiz and read hidden answers. Keep it off the projector.",
  );
  showLink("host-link", gettext("Host from another device"), text);
});
onClick("show-projector-link", () => {
  const text = gettext(
    "Open this link there, or type the room code at %(address)s. It gives no control.",
    { address: "{}" },
  );
  showLink("projector-link", gettext("Projector on another device"), text);
});
document.getElementById("end-links")?.addEventListener("click", signOutOthers);
onClick("credit-lag", () =>
  act("configure", { creditLag: byId("credit-lag", HTMLInputElement).checked }),
);
