"""What the loads and the tests share: servers, clients, a proxy, and a room without a server."""
