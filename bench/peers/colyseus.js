// Colyseus's own relay room, which passes each message to everybody but its sender.
import { RelayRoom, Server } from "@colyseus/core";
import { Encoder } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";

// The list of 500 players outgrows the default.
Encoder.BUFFER_SIZE = 64 * 1024;

const [host, port] = process.argv.slice(2);
const server = new Server({ transport: new WebSocketTransport(), greet: false });
server.define("relay", RelayRoom).filterBy(["table"]);
await server.listen(Number(port), host);
