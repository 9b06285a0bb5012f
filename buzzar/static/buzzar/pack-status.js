// What a phone tells its owner about a prepared question that is answered on the phone.

import { gettext, position } from "../rooms/text.js";
import { answerText } from "./options.js";
import { markStatus } from "./status.js";

/**
 * @param {import("./options.js").Prepared} prepared
 * @param {import("./phone.js").PhoneView} view
 * @param {import("./option-buttons.js").OptionButtons} buttons
 * @returns {import("./status.js").Status}
 */
export function preparedStatus(prepared, { round, you }, buttons) {
  const answer = you.answer ? answerText(prepared.kind, you.answer) : "";
  const yours = gettext("Your answer: %(answer)s", { answer });
  if (you.mark) return markStatus(you.mark, yours);
  if (!round.open) {
    if (!answer) return { title: gettext("Answers are closed"), detail: gettext("You sent none this time.") };
    if (prepared.kind === "poll") return { title: gettext("Thanks for voting"), detail: yours };
    if (prepared.marked) return { title: gettext("The host is checking"), detail: yours, tone: "turn" };
    return { title: gettext("Answers are closed"), detail: yours };
  }
  if (answer && !buttons.isHalfMade) {
    const isOnePick = prepared.needsAll && buttons.picks.length === 1;
    const detail = isOnePick ? gettext("Tap any others that are right.") : answer;
    // Not green, which would read as a mark.
    return { title: gettext("Answer received"), detail, tone: "sent" };
  }
  const status = instruction(prepared, buttons.picks.length);
  return answer ? { ...status, detail: gettext("Until then, your earlier answer counts.") } : status;
}

/**
 * @param {import("./options.js").Prepared} prepared
 * @param {number} picked
 */
function instruction({ kind, needsAll, closest }, picked) {
  const detail = gettext("You can change it until the close.");
  if (kind === "order")
    return picked
      ? { title: gettext("Tap the %(place)s", { place: position(picked + 1) }), detail: gettext("Tap one again to take it back.") }
      : { title: gettext("Tap them in order"), detail: gettext("Begin with the first.") };
  if (kind === "number") return { title: closest ? gettext("The closest number wins") : gettext("Type a number"), detail };
  if (kind === "text") return { title: gettext("Type your answer"), detail };
  if (kind === "poll") return { title: gettext("Cast your vote"), detail: gettext("This one is not for points.") };
  return { title: needsAll ? gettext("Tap all that are right") : gettext("Tap your answer"), detail };
}
