// Even motion from values that arrive unevenly.

// Four seconds of live values.
const MAX_SAMPLES = 120;

/**
 * Keeps recent values with their times, and gives the value for any moment between them.
 * @template [Value=any]
 */
export class Interpolator {
  /** @type {{time: number, value: Value}[]} Oldest first. */
  #samples = [];

  /**
   * @param {number} time When the value was true, as by the sender's `room.now()`.
   * @param {Value} value
   */
  add(time, value) {
    // A sender's idea of the server's clock can step back. What it sent last still counts.
    this.#samples = this.#samples.filter((sample) => sample.time < time).slice(1 - MAX_SAMPLES);
    this.#samples.push({ time, value });
  }

  /**
   * @param {number} time
   * @returns {Value | undefined} Never a guess beyond the first or the last value.
   */
  at(time) {
    const next = this.#samples.findIndex((sample) => sample.time > time);
    if (next <= 0) return this.#samples.at(next)?.value;
    const [from, to] = [this.#samples[next - 1], this.#samples[next]];
    return blend(from.value, to.value, (time - from.time) / (to.time - from.time));
  }
}

/**
 * @param {any} from
 * @param {any} to
 * @param {number} share From 0 to 1.
 * @returns {any}
 */
function blend(from, to, share) {
  if (typeof from === "number" && typeof to === "number") return from + (to - from) * share;
  if (!from || !to || typeof from !== "object" || typeof to !== "object") return from;
  const entries = Object.entries(from);
  const jumps = entries.some(([key, value]) => ["string", "boolean"].includes(typeof value) && value !== to[key]);
  if (jumps) return from;
  if ("length" in from && (Array.isArray(from) || ArrayBuffer.isView(from))) {
    const list = /** @type {any[]} */ (from);
    return list.length === to.length ? list.map((value, index) => blend(value, to[index], share)) : from;
  }
  return Object.fromEntries(entries.map(([key, value]) => [key, blend(value, to[key], share)]));
}
