// Socket.IO rooms. Its tuning guide's native add-on for `ws`, bufferutil, is installed.
import { createServer } from "node:http";
import { Server } from "socket.io";

const [host, port] = process.argv.slice(2);
const http = createServer();

new Server(http).on("connection", (socket) => {
  const { room } = socket.handshake.auth;
  socket.join(room);
  socket.on("move", (data) => socket.to(room).emit("move", socket.id, data));
});
http.listen(Number(port), host);
