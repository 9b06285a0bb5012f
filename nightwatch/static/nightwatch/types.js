// The shapes of what the server sends. docs/nightwatch.md explains them.

/**
 * @typedef {"N" | "E" | "S" | "W"} Direction
 * @typedef {"Idle" | "Walk" | "Run"} Speed
 * @typedef {"Thief" | "Guard"} Role
 * @typedef {"Calm" | "Curious" | "Alert" | "Down"} Mood
 * @typedef {[number, number]} Tile
 * @typedef {[Tile, Direction]} Post
 * @typedef {[texture: number, tile: Tile, layer: number]} Sprite
 * @typedef {{X: number, Y: number}} Point
 * @typedef {Point & {Direction: Direction, Speed: Speed, Exposure: number}} Thief
 * @typedef {Point & {Number: number, Gaze: number, Reach: number, Speed: Speed, Mood: Mood}} Guard
 * @typedef {Point & {Radius: number, Heard: boolean}} Noise
 *
 * @typedef {object} State
 * @property {number} Tick
 * @property {Guard[]} Guards
 * @property {number[]} Taken
 * @property {{Gaze: number, Mood: Mood}[]} [Cameras]
 * @property {Noise[]} [Noises]
 * @property {(Point & {Until: number})[]} [Clouds]
 * @property {Thief} [Thief]
 * @property {number} [Steered]
 * @property {boolean} [Seen]
 * @property {number} [Smoke]
 * @property {number} [Pace]
 * @property {number} [Victim]
 *
 * @typedef {{Positions: Tile[], Directions?: Direction[]}} Init
 *
 * @typedef {object} Result As in nightwatch/results.py.
 * @property {Role | null} Winner
 * @property {string} Reason
 * @property {Partial<Record<Role, number>>} Points
 * @property {string | null} Caveat
 * @property {Partial<Record<Role, string>>} Seats
 *
 * @typedef {object} Table
 * @property {string} Level
 * @property {Record<Role, string | null>} Seats
 * @property {string[]} Ready
 * @property {Record<string, number>} Wins
 * @property {boolean} Playing
 * @property {boolean} Decided A group has had its one match.
 * @property {Result | null} Result Of the last match.
 * @property {string | null} Caveat Of the next match.
 *
 * @typedef {object} Scene All that one frame shows.
 * @property {Role | null} role Null for a moderator, or a preview.
 * @property {Guard[]} guards
 * @property {(Point & {Gaze: number, Mood: Mood})[]} cameras
 * @property {Thief | null} thief
 * @property {number[]} taken
 * @property {Point | null} [focus] What a small screen follows.
 * @property {number} [selected] A guard.
 * @property {number} [victim] A guard.
 * @property {boolean} [placing]
 * @property {boolean} [isOpening] Before play begins, a ring points out the player's actor.
 * @property {(Point & {ticksLeft: number})[]} [clouds]
 * @property {Effect[]} [effects]
 *
 * @typedef {object} Effect Something that fades.
 * @property {"step" | "heard" | "alarm" | "stolen" | "Thief" | "Guard"} kind
 * @property {number} X
 * @property {number} Y
 * @property {number} size A ring's radius, or the direction of an actor when last seen.
 * @property {number} createdAt
 * @property {number} ms
 * @property {number} [guard]
 */

export {};
