// The party as its room describes it (rooms/parties/protocol.py), and where that sends a page.

/**
 * @typedef {{id: number, players: string[], is_closed: boolean, closes_in: number | null}} GameRoom
 * @typedef {{id: number, game: string, rooms: GameRoom[], stepped_out: string[], can_watch: boolean, has_screen: boolean}} Game
 * @typedef {{id: string, place: number, points: number}} Standing
 *
 * @typedef {object} Party
 * @property {string} leader
 * @property {Standing[]} standings
 * @property {number} games_played
 * @property {{id: number, game: string}[]} queue
 * @property {{id: number, games: string[], ballots: Record<string, string>} | null} vote
 * @property {number | null} seconds_left
 * @property {Game | null} current
 * @property {{game: string, points: Record<string, number>, winners: string[]} | null} last
 * @property {boolean} shows_podium
 */

/**
 * The room that a member should be in now. Without one, they belong on the party's own page.
 * @param {Party} party
 * @param {string} you
 * @returns {{room: GameRoom, watches: boolean} | undefined}
 */
export function destination({ current: game }, you) {
  if (!game || game.stepped_out.includes(you)) return undefined;
  const own = game.rooms.find(({ players }) => players.includes(you));
  if (own) return own.is_closed ? undefined : { room: own, watches: false };
  const other = game.can_watch ? roomToWatch(game) : undefined;
  return other && { room: other, watches: true };
}

/** @param {Game} game The last room is the fullest. */
export const roomToWatch = (game) => game.rooms.filter((room) => !room.is_closed).at(-1);
