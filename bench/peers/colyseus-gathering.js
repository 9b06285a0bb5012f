// Colyseus, changed to gather each socket's frames as Gamesite does. Its docs do not offer this.
import { Socket } from "node:net";

const GATHER_MS = 15;
const write = Socket.prototype.write;
const gathering = new Set();

function flush() {
  for (const socket of gathering) socket.uncork();
  gathering.clear();
}

Socket.prototype.write = function (...parts) {
  if (!gathering.has(this)) {
    if (!gathering.size) setTimeout(flush, GATHER_MS);
    gathering.add(this);
    this.cork();
  }
  return write.apply(this, parts);
};

await import("./colyseus.js");
