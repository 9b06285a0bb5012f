// What the host sees of a prepared question: its answer, the votes and the near misses.

import { byId, show, write } from "../rooms/dom.js";
import { gettext } from "../rooms/text.js";
import { showBluffs } from "./host-bluffs.js";
import { showGroups, uncheckedGroups, unmarkedWarning } from "./host-round.js";
import { solutionText } from "./options.js";
import * as parts from "./parts.js";
import { showVotes } from "./votes.js";

/** @typedef {import("./host-client.js").HostView} HostView */

const LEADERS = 5;

/** @type {number | undefined} */
let shownSerial;

/**
 * Call after `showRound`.
 * @param {HostView} view
 */
export function showPrepared(view) {
  const { quiz, round, prepared, pack, guide } = view;
  const solution = guide?.solution ?? view.solution;
  const isIdle = round.skipped || !(round.played || round.question);
  // The host sees what the room sees, unless something is still to be marked.
  const isPast = ["title", "scores"].includes(quiz.slide) && !round.hidden && !unmarkedWarning(view);
  const isBetween = !quiz.finished && byId("welcome").hidden && (isIdle || isPast);
  show("interval", isBetween);
  if (isBetween) show("round", false);
  const isTitle = quiz.slide === "title";
  write("interval-title", isTitle ? (pack?.section ?? "") : gettext("Standings"));
  write("interval-text", isTitle ? gettext("The round’s title is on the screens.") : "");
  show("leaders", !isTitle);
  parts.showRows("leaders", parts.contenders(view).slice(0, LEADERS), parts.standingRow);

  show("picture", prepared?.picture);
  const picture = byId("picture", HTMLImageElement);
  if (prepared?.picture && picture.dataset.media !== prepared.picture) {
    picture.src = parts.smallPictureUrl(prepared.picture);
    picture.dataset.media = prepared.picture;
  }
  const answer = prepared && solution ? answerLine(prepared, solution) : "";
  show("solution", answer || solution?.explanation);
  write("solution-answer", answer && `✓ ${answer}`);
  write("explanation", solution?.explanation ?? "");
  show("votes", solution?.votes.length && !solution.bluffs);
  if (prepared && solution) showVotes("votes", prepared, solution);

  showBluffs(view);

  const unchecked = uncheckedGroups(view);
  show("check", unchecked.length);
  showGroups("check-list", unchecked, view);

  // On a phone, a new question would begin out of view.
  if (round.serial !== (shownSerial ?? round.serial)) byId("controls").scrollIntoView();
  shownSerial = round.serial;
}

/**
 * @param {import("./options.js").Prepared} prepared
 * @param {import("./options.js").Solution} solution
 */
function answerLine(prepared, solution) {
  // Every spelling, since the host judges by them.
  if (prepared.kind === "text" || prepared.kind === "buzzer") return solution.answers.join(" / ");
  const answer = solutionText(prepared, solution);
  return prepared.closest ? gettext("%(answer)s (the closest wins)", { answer }) : answer;
}
