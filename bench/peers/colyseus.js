// Colyseus's own relay room, which passes each message to everybody but its sender.
import { RelayRoom, Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";

const [host, port] = process.argv.slice(2);
const server = new Server({ transport: new WebSocketTransport(), greet: false });
server.define("relay", RelayRoom).filterBy(["table"]);
await server.listen(Number(port), host);
