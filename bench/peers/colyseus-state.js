// Colyseus's state sync at its defaults: what has changed goes to everybody 20 times a second.
import { Room, Server } from "@colyseus/core";
import { Encoder, schema } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";

// A large state outgrows the default.
Encoder.BUFFER_SIZE = 512 * 1024;

const Position = schema({ x: "number", y: "number", tag: "string" });
const State = schema({ players: { map: Position }, rest: "string" });

class StateRoom extends Room {
  onCreate({ bytes }) {
    this.state = new State();
    this.state.rest = "x".repeat(bytes);
    this.onMessage("move", (client, { x, y, tag }) => {
      const position = this.state.players.get(client.sessionId);
      position.x = x;
      position.y = y;
      position.tag = tag;
    });
  }

  onJoin(client) {
    this.state.players.set(client.sessionId, new Position());
  }

  onLeave(client) {
    this.state.players.delete(client.sessionId);
  }
}

const [host, port] = process.argv.slice(2);
const server = new Server({ transport: new WebSocketTransport(), greet: false });
server.define("state", StateRoom).filterBy(["table"]);
await server.listen(Number(port), host);
