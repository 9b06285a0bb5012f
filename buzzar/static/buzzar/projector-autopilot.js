// Says when autopilot takes its next step, or that it is paused.

import { byId, write } from "../rooms/dom.js";
import { gettext } from "../rooms/text.js";

/** @import {ProjectorView} from "./projector.js" */

const TICK_MS = 250;

/** @type {ProjectorView | undefined} */
let view;
let serverTime = 0;
let receivedAt = 0;

/** @param {ProjectorView} latest */
export function showAutopilot(latest) {
  if (latest.now !== serverTime) [serverTime, receivedAt] = [latest.now, Date.now()];
  view = latest;
  write("autopilot", status(latest));
  byId("autopilot").classList.toggle("is-paused", Boolean(latest.pack?.paused));
}

/** @param {ProjectorView} view */
function status({ pack, quiz, round }) {
  if (!pack?.autopilot || quiz.finished) return "";
  if (pack.paused) return gettext("Paused");
  if (!pack.due) return quiz.slide === "join" && pack.hasHost ? gettext("The host starts the quiz") : "";
  if (quiz.slide === "round" && round.hidden && !round.open) return "";
  const seconds = Math.max(1, Math.ceil((pack.due - serverTime - (Date.now() - receivedAt)) / 1000));
  if (round.open) return gettext("All have answered");
  return quiz.slide === "join" ? gettext("Starts in %(seconds)s s", { seconds }) : gettext("Next in %(seconds)s s", { seconds });
}

setInterval(() => view && showAutopilot(view), TICK_MS);
