"""Shared by the loads and the tests: servers, clients, a proxy, and a room without a server."""
