// Bun's own publish and subscribe. Each room is a topic, and a sender does not get its own message.
const [hostname, port] = process.argv.slice(2);

Bun.serve({
  hostname,
  port: Number(port),
  fetch(request, server) {
    const data = { room: new URL(request.url).pathname, id: crypto.randomUUID() };
    return server.upgrade(request, { data }) ? undefined : new Response(null, { status: 400 });
  },
  websocket: {
    open(socket) {
      socket.subscribe(socket.data.room);
    },
    message(socket, text) {
      const { room, id } = socket.data;
      socket.publish(room, JSON.stringify({ sender: id, data: JSON.parse(text) }));
    },
  },
});
