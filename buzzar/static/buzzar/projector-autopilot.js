// Says when autopilot takes its next step, or that it is paused.

import { byId, write } from "../rooms/dom.js";
import { gettext } from "../rooms/text.js";
import { TICK_MS } from "./parts.js";

/** @typedef {import("./quiz-client.js").QuizClient<import("./projector.js").ProjectorView>} Client */

/** @param {Client} client */
export function runAutopilotStatus(client) {
  setInterval(() => {
    write("autopilot", status(client));
    byId("autopilot").classList.toggle("is-paused", Boolean(client.view.pack?.paused));
  }, TICK_MS);
}

/** @param {Client} client */
function status(client) {
  const { pack, quiz, round } = client.view;
  if (!pack?.autopilot || quiz.finished) return "";
  if (pack.paused) return gettext("Paused");
  const left = client.secondsUntil(pack.due);
  if (left === null) return quiz.slide === "join" && pack.hasHost ? gettext("The host starts the quiz") : "";
  if (round.open) return gettext("All have answered");
  if (quiz.slide === "round" && round.hidden) return "";
  const seconds = Math.max(1, Math.ceil(left));
  return quiz.slide === "join" ? gettext("Starts in %(seconds)s s", { seconds }) : gettext("Next in %(seconds)s s", { seconds });
}
