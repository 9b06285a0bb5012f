// Estimates the server's clock. All times are in milliseconds, and ours are of `performance.now()`.

const SAMPLES_KEPT = 12;
const SAMPLES_NEEDED = 8;
// Allows for rounding and drift. Samples that disagree by more have seen a clock jump.
const TOLERANCE_MS = 5;

/**
 * The server read its clock after we asked and before we heard, which bounds the offset on both sides.
 * The estimate is the middle of the tightest bounds, so it needs one quick trip each way, not both at once.
 */
export class ServerClock {
  /** @type {{low: number, high: number}[]} */
  #samples = [];
  #low = -Infinity;
  #high = Infinity;

  /** Whether a round trip has been measured since the last jump. Until then the estimate is late. */
  get isMeasured() {
    return this.#high < Infinity;
  }

  get needsSamples() {
    return this.#samples.length < SAMPLES_NEEDED;
  }

  /**
   * @param {number} serverTime
   * @param {number} receivedAt
   * @param {number} [sentAt] Left out for a message that we did not ask for.
   */
  add(serverTime, receivedAt, sentAt = -Infinity) {
    const [low, high] = [serverTime - receivedAt, serverTime - sentAt];
    if (low > this.#high + TOLERANCE_MS || high < this.#low - TOLERANCE_MS) {
      [this.#samples, this.#low, this.#high] = [[], -Infinity, Infinity];
    }
    if (high < Infinity) {
      this.#samples = [...this.#samples.slice(1 - SAMPLES_KEPT), { low, high }];
      this.#low = Math.max(...this.#samples.map((each) => each.low));
      this.#high = Math.min(...this.#samples.map((each) => each.high));
    } else if (!this.isMeasured) {
      this.#low = Math.max(this.#low, low);
    }
  }

  /** The server's time at that moment of ours. */
  at(moment = performance.now()) {
    return moment + (this.isMeasured ? (this.#low + this.#high) / 2 : this.#low);
  }
}
