// What the answers to our pings tell: the server's clock, and how long we may act as the host.

import { ServerClock } from "../../rooms/server-clock.js";

// The server names another host after five silent seconds, so this must be shorter.
const LEASE_MS = 4000;

export class HostLease {
  /** Its end, on the clock that runs in sleep and on the steady one. */
  #end = { wall: 0, steady: 0 };
  #clock = new ServerClock();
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
    return Math.round(this.#clock.at());
  }

  /** @param {{at: number, now: number}} answer To what we sent at `at`. */
  renew({ at, now }) {
    const roundTrip = Math.max(0, Date.now() - at);
    const left = LEASE_MS - roundTrip;
    this.stop();
    this.#timer = setTimeout(this.#onExpiry, Math.max(0, left) + 10);
    this.#end = { wall: Date.now() + left, steady: performance.now() + left };
    this.#clock.add(now, performance.now(), performance.now() - roundTrip);
  }

  stop() {
    clearTimeout(this.#timer);
  }
}
