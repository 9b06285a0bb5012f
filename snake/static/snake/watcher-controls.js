// Chooses the snake that a watcher's camera follows, on a board too large for the screen.

import { byId } from "../rooms/dom.js";

/** @import { Board } from "./board.js" */

export class WatcherControls {
  #board;
  #wantsWholeBoard = false;

  /** @param {Board} board */
  constructor(board) {
    this.#board = board;
    byId("follow-next").addEventListener("click", () => {
      const ids = [...board.names.keys()];
      this.#wantsWholeBoard = false;
      board.followedId = ids[(ids.indexOf(board.followedId ?? 0) + 1) % ids.length] ?? null;
    });
    byId("whole-board").addEventListener("click", () => {
      this.#wantsWholeBoard = true;
      board.followedId = null;
    });
  }

  /** Call after each ranking. The camera follows a snake until it dies, and then the leader. */
  update() {
    const { names, followedId } = this.#board;
    const [leader] = names.keys();
    byId("arena").classList.add("watched");
    if (!this.#wantsWholeBoard && !names.has(followedId ?? 0)) this.#board.followedId = leader ?? null;
  }
}
