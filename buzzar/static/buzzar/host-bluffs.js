// The host's list of bluffs, from which a rude one can be removed.

import { el, show } from "../rooms/dom.js";
import { gettext } from "../rooms/text.js";
import { bluffStory, isWritingBluffs } from "./bluffs.js";
import { act, confirmed } from "./host-client.js";
import { showRows, someNames } from "./parts.js";

/** @import {HostView} from "./host-client.js" */

const NAMES_PER_BLUFF = 6;

/** @param {HostView} view */
export function showBluffs(view) {
  const { prepared, players, answers, guide } = view;
  const solution = guide?.solution ?? view.solution;
  if (isWritingBluffs(prepared)) {
    const aliases = new Map(players.map(({ id, alias }) => [id, alias]));
    const rows = answers.map(({ text, ids }) => ({
      text,
      names: someNames(ids.slice(0, NAMES_PER_BLUFF).map((id) => aliases.get(id) ?? ""), ids.length),
    }));
    show("bluffs", rows.length);
    return showRows("bluffs", rows, ({ text, names }) => row(text, el("small", {}, names), true));
  }
  const options = prepared?.kind === "bluff" ? prepared.options : [];
  // On autopilot there is no solution before the reveal, so every option looks the same.
  const rows = options.map((text, index) => ({ text, index, story: solution?.bluffs?.options[index], votes: solution?.votes[index] }));
  show("bluffs", rows.length);
  showRows("bluffs", rows.filter(({ text }) => text), ({ text, index, story }) => {
    const item = row(text, solution && bluffStory(solution, index), !story || story.authorCount > 0);
    item.classList.toggle("is-right", Boolean(solution?.right.includes(index)));
    return item;
  });
}

/** @type {(text: string, detail: HTMLElement | null, isRemovable: boolean) => HTMLElement} */
function row(text, detail, isRemovable) {
  const ariaLabel = gettext("Remove the bluff %(text)s", { text });
  const button = el("button", { className: "button small", ariaLabel, onclick: () => remove(text) }, gettext("Remove"));
  return el("li", {}, el("span", { className: "name" }, el("bdi", {}, text), detail), isRemovable && button);
}

/** @param {string} text */
async function remove(text) {
  const effect = gettext("“%(text)s” goes from every screen. Its author cannot write another for this question.", { text });
  if (await confirmed(gettext("Remove this bluff?"), effect, gettext("Remove"))) act("removeBluff", { text });
}
