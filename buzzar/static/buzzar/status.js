// What a phone tells its owner about the round.

import { gettext, ordinal } from "../rooms/text.js";
import { gap, pointsText, signed } from "./parts.js";

/**
 * @typedef {import("./phone.js").PhoneView} PhoneView
 * @typedef {{title: string, detail?: string, tone?: "good" | "bad" | "turn" | "sent"}} Status
 */

/**
 * @param {PhoneView} view
 * @param {boolean} sending A buzz or an answer is still on its way.
 * @returns {Status}
 */
export function statusFor(view, sending) {
  const { quiz, round, you, standings } = view;
  if (quiz.finished) {
    const { rank, points } = you.team ?? you;
    if (!rank)
      return {
        title: gettext("This quiz has finished"),
        detail: gettext("You are in if the host plays on."),
      };
    if (standings.teams.length && !you.team)
      return { title: gettext("This quiz has finished"), detail: gettext("The result is by team, and you were in none.") };
    const place = ordinal(rank);
    const title = you.team
      ? gettext("Your team came %(place)s", { place })
      : gettext("You came %(place)s", { place });
    return { title, detail: pointsText(points), tone: rank === 1 ? "good" : undefined };
  }
  if (sending)
    return {
      title: gettext("Sending…"),
      detail: gettext("It keeps trying until it gets through."),
    };
  if (you.mark)
    return markStatus(you.mark, you.answer ?? (you.mark.right ? "" : gettext("You are out until the next question.")));
  if (!round.played) {
    const title =
      round.number === 1 && !round.question ? gettext("You’re in!") : gettext("Get ready");
    return { title, detail: gettext("The host will open the question.") };
  }
  return round.type === "Buzz" ? buzzStatus(view) : answerStatus(view);
}

/**
 * @param {import("./quiz-client.js").Mark} mark
 * @param {string} detail
 * @returns {Status}
 */
export function markStatus({ right, points }, detail) {
  const word = right ? gettext("Right!") : gettext("Not this time");
  return { title: points ? `${word} ${signed(points)}` : word, detail, tone: right ? "good" : "bad" };
}

/**
 * @param {PhoneView} view
 * @returns {Status}
 */
function buzzStatus({ round, turn, you, isOpening }) {
  const name = turn?.alias ?? "";
  const others = turn?.won
    ? gettext("%(name)s got it.", { name })
    : name && gettext("%(name)s is answering.", { name });
  if (you.place) {
    const { number } = you.place;
    const title = number === 1 ? ordinal(1) : `${ordinal(number)}, ${gap(you.place.gap)}`;
    if (name === you.alias)
      return { title, detail: gettext("Your turn. Say your answer!"), tone: "turn" };
    return { title, detail: others };
  }
  if (you.buzzed) return { title: gettext("Buzz received") };
  if (isOpening) return { title: gettext("Get ready"), detail: others };
  if (!round.open) return { title: gettext("Buzzers are closed"), detail: others };
  return { title: name ? gettext("Buzz to be next") : gettext("Know it? Buzz!"), detail: others };
}

/**
 * @param {PhoneView} view
 * @returns {Status}
 */
function answerStatus({ round, you }) {
  if (you.answer)
    return { title: `✓ ${gettext("Answer received")}`, detail: you.answer, tone: "good" };
  if (!round.open)
    return { title: gettext("Answers are closed"), detail: gettext("You sent none this time.") };
  return {
    title: gettext("Type your answer"),
    detail: gettext("You can change it until the question closes."),
  };
}

/** @param {string} answer */
export const lateText = (answer) => gettext("Your answer “%(answer)s” arrived too late.", { answer: `\u2068${answer}\u2069` });

/**
 * @param {Status} status
 * @param {PhoneView} view
 * @param {string} late The answer that reached the server after the close, if any.
 * @returns {Status}
 */
export function withLateAnswer(status, { quiz, round, you }, late) {
  if (!late || round.open || quiz.finished) return status;
  const earlier = you.answer ? gettext("Your earlier one counts.") : "";
  return { ...status, detail: [lateText(late), earlier, you.answer && status.detail].filter(Boolean).join(" ") };
}

/**
 * For a player whose name holds one of the host's target words.
 * @param {PhoneView} view
 */
export function heckleFor({ quiz, round, you }) {
  if (!you.heckled) return "";
  let lines = [
    gettext("Oh. You came."),
    gettext("No pressure. Expectations are low."),
    gettext("This one looks hard. For you."),
  ];
  if (you.buzzed)
    lines = [gettext("Bold of you to buzz."), gettext("Quick. If only that were all it took.")];
  if (you.answer) lines = [gettext("Interesting choice."), gettext("Well, it is an answer.")];
  if (you.mark?.right)
    lines = [gettext("Lucky guess."), gettext("We are as surprised as you are.")];
  if (you.mark?.right === false) lines = [gettext("There it is."), gettext("So confident, too.")];
  if (quiz.finished) lines = [gettext("And all that without a coach.")];
  return lines[(round.number - 1) % lines.length];
}
