// The list of a pack's questions, from which the host picks the next one.

import { byId, el } from "../rooms/dom.js";
import { gettext } from "../rooms/text.js";

/** @param {import("./options.js").Kind} kind */
export const kindName = (kind) =>
  ({
    choice: gettext("Multiple choice"),
    true_false: gettext("True or false"),
    text: gettext("Typed answer"),
    number: gettext("Number"),
    order: gettext("Put in order"),
    buzzer: gettext("Buzzer"),
    poll: gettext("Poll"),
    bluff: gettext("Bluff"),
  })[kind];

/**
 * @param {import("./host-client.js").HostView} view
 * @param {(number: number) => unknown} onPick
 */
export function openOutline({ outline, guide }, onPick) {
  const dialog = byId("outline", HTMLDialogElement);
  const rows = outline.flatMap(({ section, kind, text }, index) => {
    const number = index + 1;
    const onclick = () => {
      dialog.close();
      onPick(number);
    };
    const button = el(
      "button",
      { id: `question-${number}`, onclick },
      el("span", { className: "rank" }, String(number)),
      el("span", { className: "name" }, el("bdi", { className: "truncated" }, text), el("small", {}, kindName(kind))),
      number === guide?.next?.number && el("span", { className: "tag" }, gettext("Next")),
    );
    const startsRound = section && section !== outline[index - 1]?.section;
    return [...(startsRound ? [el("li", {}, el("h3", { className: "eyebrow" }, section))] : []), el("li", {}, button)];
  });
  byId("outline-list").replaceChildren(...rows);
  dialog.showModal();
  document.getElementById(`question-${guide?.next?.number}`)?.focus();
}
