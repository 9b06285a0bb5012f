// The messages of sketch/protocol.py.

/**
 * @typedef {[x: number, y: number]} Point
 * @typedef {["pen", number, number, number, number] | ["line", Point[]] | ["fill", number, number, number]
 *   | ["clear"] | ["undo"]} Mark
 * @typedef {{id: string, name: string, points: number}} Player
 * @typedef {{turn: number, drawer: string, name: string, word: string}} Exhibit
 *
 * @typedef {object} View
 * @property {"waiting" | "choosing" | "drawing" | "reveal" | "paused" | "over"} phase
 * @property {number} seconds
 * @property {number} turn
 * @property {number} round
 * @property {number} rounds
 * @property {number} drawing_seconds
 * @property {number} min_players
 * @property {boolean} is_for_group
 * @property {Player[]} players
 * @property {string | null} drawer
 * @property {Record<string, number>} gains
 * @property {"all_guessed" | "time_up" | "gave_up" | "no_drawer" | null} outcome
 * @property {string[]} choices
 * @property {string} word
 * @property {string[]} hint
 * @property {Exhibit[]} gallery
 */

export {};
