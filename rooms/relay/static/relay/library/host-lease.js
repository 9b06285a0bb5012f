// What the answers to our pings tell: the server's clock, and how long we may act as the host.

// The server names another host after five silent seconds, so this must be shorter.
const LEASE_MS = 4000;

export class HostLease {
  /** Its end, on the clock that runs in sleep and on the steady one. */
  #end = { wall: 0, steady: 0 };
  #clock = { offset: 0, roundTrip: Infinity };
  #timer = 0;
  #onExpiry;

  /** @param {() => void} onExpiry */
  constructor(onExpiry) {
    this.#onExpiry = onExpiry;
  }

  get holds() {
    return Date.now() < this.#end.wall && performance.now() < this.#end.steady;
  }

  serverTime() {
    return Math.round(performance.now() + this.#clock.offset);
  }

  /** @param {{t: string, at: number, now: number}} answer To what we sent at `at`. */
  renew({ t, at, now }) {
    const roundTrip = Math.max(0, Date.now() - at);
    const left = LEASE_MS - roundTrip;
    this.stop();
    this.#timer = setTimeout(this.#onExpiry, Math.max(0, left) + 10);
    this.#end = { wall: Date.now() + left, steady: performance.now() + left };
    const offset = now + roundTrip / 2 - performance.now();
    // The quickest answer on this socket tells the time best, unless a clock has jumped since.
    const hasJumped = Math.abs(offset - this.#clock.offset) > roundTrip + this.#clock.roundTrip;
    const isBest = t === "welcome" || roundTrip <= this.#clock.roundTrip;
    if (isBest || hasJumped) this.#clock = { offset, roundTrip };
  }

  stop() {
    clearTimeout(this.#timer);
  }
}
