// The host's view of the question in hand.

import { byId, el, show, write } from "../rooms/dom.js";
import { gettext, ngettext, pgettext } from "../rooms/text.js";
import { isWritingBluffs } from "./bluffs.js";
import { act, client, onPress, rowButton } from "./host-client.js";
import { hasStake } from "./host-stakes.js";
import { answerText } from "./options.js";
import * as parts from "./parts.js";

/** @typedef {import("./host-client.js").HostView} HostView */

const NAMES_PER_GROUP = 6;
// Phones send what is typed when a question closes, and a reveal would shut that out.
export const LAST_CALL_MS = 1000;

const { showRows } = parts;
const revealButton = byId("reveal", HTMLButtonElement);
let wasOpen = false;
let closedAt = -Infinity;

/** @param {HostView} view */
export function showRound(view) {
  const { quiz, round, pack, prepared } = view;
  const isAsked = (round.played || round.question !== "") && !round.skipped;
  const isBuzz = round.type === "Buzz";
  show("welcome", !isAsked && (pack ? quiz.slide === "join" : round.number === 1) && !quiz.finished);
  show("round", isAsked && !quiz.finished);
  if (wasOpen && !round.open) closedAt = performance.now();
  wasOpen = round.open;
  write("round-name", pack ? parts.packRoundName(pack) : parts.roundName(round));
  write("round-state", round.open ? pgettext("state of a question", "Open") : pgettext("state of a question", "Closed"));
  byId("round-state").classList.toggle("is-right", round.open);
  write("question", round.question);
  write("toggle-label", toggleLabel(round));
  byId("toggle").classList.toggle("primary", !pack && (!round.played || (round.open && !isBuzz)));
  // A pack has its one button, which does all but reopen.
  show("toggle", !pack || (round.played && !round.open && round.hidden && !view.turn?.won && (isBuzz || !prepared)));
  show("reveal", !pack && !isBuzz && round.played);
  show("worth-label", !prepared);
  show("penalty-label", !prepared || isBuzz);
  write("reveal-label", round.hidden ? gettext("Reveal answers") : gettext("Hide answers"));
  revealButton.classList.toggle("primary", round.hidden && !round.open);
  // They keep their place while there are buzzes, so that the list below them does not move.
  const hasBuzzes = isBuzz && view.buzzes.length > 0;
  show("verdicts", hasBuzzes);
  byId("spotlight").classList.toggle("has-buzzes", hasBuzzes);
  for (const id of ["right", "wrong"]) byId(id, HTMLButtonElement).disabled = !view.turn || view.turn.won;
  if (!round.played) spotlight(gettext("The question is on the screens"), prepared ? gettext("Open it when you are ready.") : waitingHint(round));
  if (isBuzz) showBuzzes(view);
  else showAnswers(view);
}

/** @param {HostView} view */
export function uncheckedGroups({ prepared, answers }) {
  return prepared?.marked && prepared.kind !== "poll" ? answers.filter((group) => !group.mark) : [];
}

/**
 * @param {HostView} view
 * @param {boolean} [marksFirst] The action gives a prepared question its automatic marks, as finishing does.
 */
export function unmarkedWarning(view, marksFirst = false) {
  const { round, prepared, turn, answers } = view;
  if (round.skipped) return "";
  if (turn && !turn.won) return gettext("%(name)s has buzzed and has no mark yet.", { name: turn.alias });
  const groups = prepared || answers.some((group) => group.mark) ? uncheckedGroups(view) : answers;
  const awaitsMarks = !marksFirst && prepared && prepared.kind !== "poll" && !prepared.marked;
  const count = awaitsMarks ? view.answered : groups.flatMap((group) => group.ids).length;
  return count ? ngettext("%(count)s answer has no mark yet.", "%(count)s answers have no mark yet.", count) : "";
}

/** @param {import("./quiz-client.js").Round} round */
function waitingHint({ type, seconds }) {
  const values = {
    type: type === "Buzz" ? gettext("Buzzer") : gettext("Written"),
    timer: seconds ? gettext("%(seconds)s s", { seconds }) : gettext("no timer"),
  };
  return gettext("%(type)s, %(timer)s. Open it when you are ready.", values);
}

/** @param {import("./quiz-client.js").Round} round */
function toggleLabel({ open, played, type }) {
  if (open) return type === "Buzz" ? gettext("Close buzzers") : gettext("Close answers");
  if (played) return gettext("Reopen");
  return type === "Buzz" ? gettext("Open buzzers") : gettext("Open answers");
}

/**
 * @param {string} title
 * @param {string} detail
 * @param {string} [tone]
 */
function spotlight(title, detail, tone = "") {
  write("spotlight-title", title);
  write("spotlight-detail", detail);
  byId("spotlight").dataset.tone = tone;
}

/** @param {HostView} view */
function showBuzzes({ round, turn, buzzes }) {
  const rival = buzzes[buzzes.findIndex((buzz) => buzz.id === turn?.id) + 1];
  if (turn?.won) {
    spotlight(turn.alias, gettext("got it right. On to the next question."), "right");
  } else if (turn) {
    const doubt =
      rival?.close &&
      !rival.mark &&
      gettext("Too close to call with %(name)s.", { name: rival.alias });
    spotlight(turn.alias, doubt || gettext("answers now"), "turn");
  } else if (round.open) {
    spotlight(
      gettext("Waiting for a buzz"),
      buzzes.length ? gettext("Those who were wrong are out.") : "",
    );
  } else if (round.played) {
    spotlight(buzzes.length ? gettext("Nobody got it") : gettext("Nobody buzzed"), "");
  }
  show("missing", false);
  show("entries", buzzes.length);
  showRows("entries", buzzes, ({ id, alias, place, gap, credit, close, mark }) =>
    el(
      "li",
      { className: parts.markClass(mark) },
      el("span", { className: "rank" }, String(place)),
      el(
        "span",
        { className: "name" },
        el("bdi", {}, alias),
        el(
          "small",
          {},
          gettext("%(credit)s ms lag credit", { credit }),
          " ",
          close && el("span", { className: "tag warn" }, gettext("too close to call")),
        ),
      ),
      el("span", { className: "points" }, place > 1 && parts.gap(gap)),
      markButtons({ userId: id }, alias, mark),
    ),
  );
}

/** @param {HostView} view */
function showAnswers(view) {
  const { round, pack, prepared, players, phones, answers } = view;
  const answered = new Set(answers.flatMap((group) => group.ids));
  const missing = players.flatMap(({ id, alias }, index) => {
    if (answered.has(id)) return [];
    return phones[index] === null ? gettext("%(name)s (away)", { name: alias }) : alias;
  });
  if (round.played) {
    const tally = gettext("%(answers)s of %(players)s answered", {
      answers: view.answered,
      players: players.length,
    });
    spotlight(tally, prepared ? preparedHint(view, prepared) : markingHint(round));
  }
  // On autopilot the host is not told who has answered.
  show("missing", round.played && missing.length && !(pack?.autopilot && round.hidden));
  write(
    "missing",
    gettext("Missing: %(names)s", { names: parts.someNames(missing, missing.length) }),
  );

  // Votes are counted beside their options, until there are marks to overrule.
  const isVoting = prepared?.kind === "poll" || (prepared?.options.length && prepared.kind !== "order" && !prepared.marked);
  const listed = isVoting || isWritingBluffs(prepared) ? [] : answers.filter((group) => group.mark || !prepared?.marked);
  show("entries", listed.length);
  showGroups("entries", listed, view);
}

/** @param {import("./quiz-client.js").Round} round */
function markingHint({ hidden, open }) {
  const seen = hidden ? gettext("Only you can see the answers.") : gettext("Everybody can see the answers.");
  return `${seen} ${open ? gettext("Close them to start marking.") : gettext("Equal answers are marked together.")}`;
}

/**
 * @param {HostView} view
 * @param {import("./options.js").Prepared} prepared
 */
function preparedHint({ round, answers, pack }, { kind, marked, options }) {
  if (kind === "bluff" && !options.length)
    return pack?.autopilot ? gettext("The players write their bluffs.") : gettext("Only you see the bluffs until you show the options.");
  if (kind === "bluff" && !marked) return gettext("The players pick the true answer. Points come with the reveal.");
  if (kind === "poll") return gettext("A poll gives no points.");
  if (!marked) return round.open ? gettext("They are marked at the close.") : gettext("Waiting for the last answers…");
  const right = answers.flatMap((group) => (group.mark?.right ? group.ids : [])).length;
  return answers.length ? gettext("%(right)s right. Press ✓ or ✗ to overrule a mark.", { right }) : "";
}

/**
 * @param {string} listId
 * @param {import("./host-client.js").Group[]} groups
 * @param {HostView} view
 */
export function showGroups(listId, groups, { round, prepared, players }) {
  const aliases = new Map(players.map(({ id, alias }) => [id, alias]));
  const rows = groups.map(({ text, ids, mark }) => {
    const names = ids.slice(0, NAMES_PER_GROUP).map((id) => aliases.get(id) ?? "");
    const canMark = prepared ? prepared.marked : !round.open;
    // Those who picked the same have earned different points with their own bluffs.
    if (mark && prepared?.kind === "bluff") mark = { ...mark, points: 0 };
    return { text, label: answerText(prepared?.kind, text), mark, id: ids[0], count: ids.length, names, canMark };
  });
  showRows(listId, rows, ({ text, label, mark, id, count, names, canMark }) =>
    el(
      "li",
      { className: parts.markClass(mark) },
      el("span", { className: "rank" }, `×${count}`),
      el(
        "span",
        { className: "name" },
        el("bdi", {}, label),
        el("small", {}, parts.someNames(names, count)),
      ),
      canMark && markButtons({ userId: id, text }, label, mark),
    ),
    ({ text }) => text,
  );
}

/**
 * @param {{userId: string, text?: string}} subject
 * @param {string} name
 * @param {import("./quiz-client.js").Mark | null} given
 */
function markButtons(subject, name, given) {
  const { userId } = subject;
  const right = rowButton(`right-${userId}`, "✓", gettext("Mark %(name)s right", { name }), () =>
    mark(subject, true),
  );
  const wrong = rowButton(`wrong-${userId}`, "✗", gettext("Mark %(name)s wrong", { name }), () =>
    mark(subject, false),
  );
  right.setAttribute("aria-pressed", String(given?.right === true));
  wrong.setAttribute("aria-pressed", String(given?.right === false));
  return el(
    "span",
    { className: "row" },
    given?.points ? el("span", { className: "mark" }, parts.signed(given.points)) : null,
    right,
    wrong,
  );
}

/**
 * @param {{userId?: string, text?: string}} subject
 * @param {boolean} right
 */
function mark(subject, right) {
  if (hasStake(right)) act("mark", { ...subject, right });
}

async function reveal() {
  const { serial, open } = client.view.round;
  revealButton.disabled = true;
  // Or the slow ones could copy.
  if (open && (await act("disableUserInput"))) closedAt = performance.now();
  await new Promise((resolve) => setTimeout(resolve, closedAt + LAST_CALL_MS - performance.now()));
  revealButton.disabled = false;
  if (client.view.round.serial === serial) act("revealAnswers");
}

onPress("toggle", () => act(client.view.round.open ? "disableUserInput" : "openRound"));
onPress("reveal", () => (client.view.round.hidden ? reveal() : act("hideAnswers")));
onPress("right", () => mark({ userId: client.view.turn?.id }, true));
onPress("wrong", () => mark({ userId: client.view.turn?.id }, false));
