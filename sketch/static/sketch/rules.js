// Sketch's rules. They use no page, network or clock.

export const GOAL = 20;
export const DRAWING_MS = 75_000;
// The drawer ends a round when its time is up. If they have not after this long, the host does.
const GRACE_MS = 3000;
const PAUSE_MS = { revealed: 4000, over: 8000 };
const DRAWER_POINTS = 2;

/**
 * @typedef {object} Round
 * @property {number} number
 * @property {"waiting" | "drawing" | "revealed" | "over"} phase
 * @property {number} ends
 * @property {string} [drawer]
 * @property {number} [turn] The drawer's colour. Players take turns in the order of their colours.
 * @property {string | null} [word] Once it is revealed.
 * @property {string | null} [winner]
 *
 * @typedef {{round?: Round, points?: Record<string, number>}} State
 * @typedef {{id: string, colour: number, connected: boolean, state: Record<string, any>}} Player
 */

/**
 * @param {State} state
 * @param {Player[]} players
 * @param {number} now
 * @returns {State | null} What changes, if anything does.
 */
export function nextState({ round = { number: 0, phase: "waiting", ends: 0 }, points = {} }, players, now) {
  if (round.phase === "drawing") return judge(round, points, players, now);
  if (now < round.ends) return null;
  const here = players.filter((each) => each.connected).sort((a, b) => a.colour - b.colour);
  if (here.length < 2) {
    if (round.phase === "waiting") return null;
    return { round: { number: round.number, phase: "waiting", ends: 0 }, points: {} };
  }
  const { id: drawer, colour: turn } = here.find((each) => each.colour > (round.turn ?? 0)) ?? here[0];
  return {
    round: { number: round.number + 1, phase: "drawing", ends: now + DRAWING_MS, drawer, turn },
    points: round.phase === "over" ? {} : points,
  };
}

/**
 * @param {Round} round
 * @param {Record<string, number>} before
 * @param {Player[]} players
 * @param {number} now
 * @returns {State | null}
 */
function judge(round, before, players, now) {
  const drawer = players.find((each) => each.id === round.drawer);
  const result = drawer?.state.result?.round === round.number ? drawer.state.result : null;
  if (!result && drawer && players.length > 1 && now < round.ends + GRACE_MS) return null;
  const winner = players.find((each) => each.id === result?.winner && each !== drawer);
  const points = Object.fromEntries(players.map(({ id }) => [id, before[id] ?? 0]));
  if (winner && drawer) {
    points[winner.id] += 2 + Math.ceil((3 * Math.max(0, round.ends - now)) / DRAWING_MS);
    points[drawer.id] += DRAWER_POINTS;
  }
  const phase = Object.values(points).some((each) => each >= GOAL) ? "over" : "revealed";
  const outcome = { word: result ? String(result.word).slice(0, 30) : null, winner: winner?.id ?? null };
  return { round: { ...round, ...outcome, phase, ends: now + PAUSE_MS[phase] }, points };
}

/**
 * Case, accents, spaces, punctuation, an article and a plural's ending make no difference.
 * @param {string} guess
 * @param {string} word
 */
export function isRight(guess, word) {
  const bare = (/** @type {string} */ text) =>
    text.normalize("NFKD").toLowerCase().trim().replace(/^(an?|the) /, "").replace(/\P{L}/gu, "");
  return ["", "s", "es"].some((ending) => bare(guess) === bare(word) + ending);
}

/** @param {string} word */
export function hintFor(word) {
  return word.replace(/\S/g, "_");
}
