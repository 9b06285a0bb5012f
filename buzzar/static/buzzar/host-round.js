// The host's view of the question in hand, and the form for the next.

import { byId, el, onClick, onSubmit, show, write } from "../rooms/dom.js";
import { root } from "../rooms/room-page.js";
import { browserStorage, store } from "../rooms/storage.js";
import { gettext, ngettext } from "../rooms/text.js";
import { act, confirmed, client, onPress, rowButton } from "./host-client.js";
import * as parts from "./parts.js";

/** @typedef {import("./host-client.js").HostView} HostView */

const NAMES_PER_GROUP = 6;
// A second press this soon after the first is a slip of the finger.
const BOUNCE_MS = 700;

const { showRows } = parts;
const nextForm = byId("next", HTMLFormElement);
const nextText = byId("next-question", HTMLInputElement);
const typeChoice = /** @type {RadioNodeList} */ (nextForm.elements.namedItem("type"));
let startedAt = -Infinity;
let hasChosenType = false;

/** @param {HostView} view */
export function showRound(view) {
  const { quiz, round } = view;
  const isAsked = round.played || round.question !== "";
  const isBuzz = round.type === "Buzz";
  show("welcome", !isAsked && round.number === 1 && !quiz.finished);
  show("round", isAsked && !quiz.finished);
  show("next", !quiz.finished);
  write("round-name", parts.roundName(round));
  write("round-state", round.open ? gettext("Open") : gettext("Closed"));
  byId("round-state").classList.toggle("is-right", round.open);
  write("question", round.question);
  write("toggle-label", toggleLabel(round));
  byId("toggle").classList.toggle("primary", !round.played || (round.open && !isBuzz));
  show("reveal", !isBuzz && round.played);
  write("reveal-label", round.hidden ? gettext("Reveal answers") : gettext("Hide answers"));
  byId("reveal").classList.toggle("primary", round.hidden && !round.open);
  show("verdicts", view.turn && !view.turn.won);
  show("entries", view.buzzes.length + view.answers.length);
  if (!round.played) spotlight(gettext("The question is on the screens"), gettext("Open it when you are ready."));
  if (isBuzz) showBuzzes(view);
  else showAnswers(view);

  if (!hasChosenType) typeChoice.value = round.type;
  write(
    "start-label",
    gettext("Start question %(number)s", { number: round.number + Number(round.played) }),
  );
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
      markButtons(id, alias, mark),
    ),
  );
}

/** @param {HostView} view */
function showAnswers({ round, players, phones, answers }) {
  const answered = new Set(answers.flatMap((group) => group.ids));
  const aliases = new Map(players.map(({ id, alias }) => [id, alias]));
  const missing = players.flatMap(({ id, alias }, index) => {
    if (answered.has(id)) return [];
    return phones[index] === null ? gettext("%(name)s (away)", { name: alias }) : alias;
  });
  if (round.played) {
    const tally = gettext("%(answers)s of %(players)s answered", {
      answers: answered.size,
      players: players.length,
    });
    const seen = round.hidden
      ? gettext("Only you can see the answers.")
      : gettext("Everybody can see the answers.");
    const next = round.open
      ? gettext("Close them to start marking.")
      : gettext("Equal answers are marked together.");
    spotlight(tally, `${seen} ${next}`);
  }
  show("missing", round.played && missing.length);
  write(
    "missing",
    gettext("Missing: %(names)s", { names: parts.someNames(missing, missing.length) }),
  );

  const rows = answers.map(({ text, ids, mark }) => {
    const names = ids.slice(0, NAMES_PER_GROUP).map((id) => aliases.get(id) ?? "");
    return { text, mark, id: ids[0], count: ids.length, names, canMark: !round.open };
  });
  showRows("entries", rows, ({ text, mark, id, count, names, canMark }) =>
    el(
      "li",
      { className: parts.markClass(mark) },
      el("span", { className: "rank" }, `×${count}`),
      el(
        "span",
        { className: "name" },
        el("bdi", {}, text),
        el("small", {}, parts.someNames(names, count)),
      ),
      canMark && markButtons(id, text, mark),
    ),
  );
}

/**
 * @param {string} userId
 * @param {string} name
 * @param {import("./quiz-client.js").Mark | null} given
 */
function markButtons(userId, name, given) {
  const right = rowButton(`right-${userId}`, "✓", gettext("Mark %(name)s right", { name }), () =>
    mark(userId, true),
  );
  const wrong = rowButton(`wrong-${userId}`, "✗", gettext("Mark %(name)s wrong", { name }), () =>
    mark(userId, false),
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
 * @param {string | undefined} userId
 * @param {boolean} right
 */
function mark(userId, right) {
  const field = byId(right ? "worth" : "penalty", HTMLInputElement);
  if (field.reportValidity())
    act("mark", { userId, right, points: field.valueAsNumber * (right ? 1 : -1) });
}

/** @param {boolean} open */
async function start(open) {
  if (performance.now() - startedAt < BOUNCE_MS) return;
  const { round, answers, turn } = client.view;
  const unmarked = answers.some((group) => group.mark)
    ? 0
    : answers.flatMap((group) => group.ids).length;
  const waiting =
    turn && !turn.won && gettext("%(name)s has buzzed and has no mark yet.", { name: turn.alias });
  const left =
    waiting ||
    (unmarked &&
      ngettext(
        "%(count)s answer has no mark yet.",
        "%(count)s answers have no mark yet.",
        unmarked,
      ));
  if (left && !(await confirmed(gettext("Move on without marking?"), left, gettext("Move on"))))
    return;
  startedAt = performance.now();
  const [question, seconds] = [
    nextText.value,
    Number(byId("next-seconds", HTMLSelectElement).value),
  ];
  // Leaving the form lets the single keys work again.
  if (
    nextForm.contains(document.activeElement) &&
    document.activeElement instanceof HTMLInputElement
  )
    document.activeElement.blur();
  const hasStarted = await act("nextRound", {
    round: round.serial,
    questionType: typeChoice.value,
    question,
    seconds,
    open,
  });
  if (hasStarted && nextText.value === question) nextText.value = "";
  show("stage", nextText.value);
}

// Or a reload would quietly change what the next mark is worth.
for (const id of ["worth", "penalty"]) {
  const [field, name] = [byId(id, HTMLInputElement), `quiz ${id} ${root.dataset.uid}`];
  field.value = browserStorage.getItem(name) || field.value;
  field.addEventListener("input", () => store(browserStorage, name, field.value));
}

onSubmit("next", () => start(true));
onClick("stage", () => start(false));
nextText.addEventListener("input", () => show("stage", nextText.value));
nextForm.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLInputElement) || target.name !== "type") return;
  hasChosenType = true;
  const { played, question } = client.view.round;
  if (!played && !question) act("changeQuestionType", { questionType: target.value });
});
onPress("toggle", () => act(client.view.round.open ? "disableUserInput" : "openRound"));
onPress("reveal", () => {
  const { hidden, open } = client.view.round;
  // Or the slow ones could copy.
  if (hidden && open) act("disableUserInput");
  act(hidden ? "revealAnswers" : "hideAnswers");
});
onPress("right", () => mark(client.view.turn?.id, true));
onPress("wrong", () => mark(client.view.turn?.id, false));
