// The format of buzzar/rules/pack.py, with every default filled in, and the changes of changes.py.

/**
 * @typedef {"choice" | "true_false" | "text" | "number" | "order" | "buzzer" | "poll" | "bluff"} Kind
 * @typedef {"picture" | "audio"} MediaKind
 *
 * @typedef {object} Question Never changed in place: an edit replaces it.
 * @property {string} id
 * @property {Kind} type
 * @property {string} text
 * @property {string[]} options
 * @property {number[]} right
 * @property {boolean} needs_all
 * @property {boolean} shuffle
 * @property {string[]} answers
 * @property {Record<string, string[]>} other_answers
 * @property {string} tolerance
 * @property {boolean} closest
 * @property {number} seconds
 * @property {number} points
 * @property {string} explanation
 * @property {string} picture
 * @property {string} audio
 * @property {string[]} missing_media
 *
 * @typedef {{id: string, name: string, questions: Question[]}} Round
 * @typedef {{title: string, description: string, speed_bonus: boolean}} Settings
 * @typedef {Settings & {rounds: Round[]}} Content
 *
 * @typedef {({op: "edit_pack"} & Partial<Settings>)
 *   | {op: "place_round", round: string, after: string}
 *   | {op: "rename_round", round: string, name: string}
 *   | {op: "remove_round", round: string}
 *   | {op: "place_question", question: Question, round: string, after: string}
 *   | {op: "edit_question", old: Question, new: Question, round: string}
 *   | {op: "remove_question", question: string}} Change
 *
 * @typedef {object} ServerState
 * @property {number} revision
 * @property {Record<string, string>} problems By the question's id.
 * @property {any} [content] Without its defaults.
 * @property {Record<string, string>} [media_names]
 * @property {number} [conflicts]
 */

export {};
