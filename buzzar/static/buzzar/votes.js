// How the room voted, as the phone and the host's page list it.

import { el } from "../rooms/dom.js";
import { gettext } from "../rooms/text.js";
import { answerText, optionClass, optionShape } from "./options.js";
import { showRows } from "./parts.js";

/**
 * @param {string} id
 * @param {import("./options.js").Prepared} prepared
 * @param {import("./options.js").Solution} solution
 */
export function showVotes(id, { kind, options }, { votes, right, answered }) {
  const rows = votes.map((count, index) => ({
    id: index,
    text: answerText(kind, options[index]),
    count,
    share: count / (answered || 1),
    isRight: right.includes(index),
  }));
  showRows(id, rows, ({ id: index, text, count, share, isRight }) => {
    const row = el(
      "li",
      { className: optionClass(index) },
      optionShape(index),
      el("bdi", { className: "name truncated", title: text }, text),
      isRight && el("span", { className: "mark" }, `✓ ${gettext("Right")}`),
      el("strong", { className: "points" }, String(count)),
    );
    row.style.setProperty("--share", `${share * 100}%`);
    return row;
  });
}
