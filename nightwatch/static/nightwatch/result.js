// The words for a match's result: who won, why, and whether it counts.

import { gettext, ngettext } from "../rooms/text.js";

/** @import {Result, Role} from "./types.js" */

/** @type {Record<string, string>} */
export const CAVEATS = {
  Computer: gettext("Not saved: matches against the computer are practice."),
  SamePlayer: gettext("Not saved: the same player is on both sides."),
  Interrupted: gettext("Not saved: the site lost a player’s connection."),
  Private: gettext("Not for the leaderboard: this room is not public."),
  SameNetwork: gettext("Not for the leaderboard: both players are on the same network."),
  Idle: gettext("Not for the leaderboard: one side hardly moved."),
};

/**
 * @param {Result} result
 * @param {Role | null} role The reader's in that match. Null for a watcher.
 */
export function describeResult(result, role) {
  const { Winner, Points, Caveat } = result;
  const neutral = Winner === "Thief" ? gettext("The thief wins") : gettext("The guards win");
  const own = Winner === role ? gettext("You win!") : gettext("You lose");
  const points = role ? Points[role] : undefined;
  const total = { total: points ?? 0 };
  const earned =
    role === "Thief"
      ? ngettext("%(total)s point as the thief.", "%(total)s points as the thief.", points ?? 0, total)
      : ngettext("%(total)s point as the guards.", "%(total)s points as the guards.", points ?? 0, total);
  let score = "";
  if (points !== undefined) score = `${earned} ${Caveat ? CAVEATS[Caveat] : gettext("It counts for the leaderboard.")}`;
  else if (role && role === Winner) score = gettext("No points, since play had not begun.");
  return { heading: !Winner ? gettext("No result") : role ? own : neutral, reason: reasonOf(result, role), score };
}

/**
 * @param {Result} result
 * @param {Role | null} role
 */
function reasonOf({ Winner, Reason }, role) {
  const hasLost = role && Winner && role !== Winner;
  /** @type {Record<string, string>} */
  const reasons = {
    Escaped: gettext("The thief got away with everything."),
    Caught: gettext("The thief was caught."),
    Time: gettext("Dawn came before the thief got out."),
    Cheated: gettext("The guards were not placed legitimately."),
    NotLoaded: gettext("A player could not load the level."),
    Left: hasLost ? gettext("You left the match.") : gettext("A player left the match."),
    Dropped: hasLost ? gettext("You were disconnected for too long.") : gettext("A player was disconnected for too long."),
    Removed: gettext("A player was removed from the room."),
    RemovedByCreator: hasLost
      ? gettext("Removing your opponent forfeits the match.")
      : gettext("The room’s creator removed a player."),
    Interrupted: gettext("The site had to interrupt the match."),
  };
  return reasons[Reason];
}
