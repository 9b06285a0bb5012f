// Colyseus, patched to batch each socket's frames as Gamesite does. It has no such option.
import { Socket } from "node:net";

const BATCH_MS = 15;
const write = Socket.prototype.write;
const corked = new Set();

function flush() {
  for (const socket of corked) socket.uncork();
  corked.clear();
}

Socket.prototype.write = function (...parts) {
  if (!corked.has(this)) {
    if (!corked.size) setTimeout(flush, BATCH_MS);
    corked.add(this);
    this.cork();
  }
  return write.apply(this, parts);
};

await import("./colyseus.js");
