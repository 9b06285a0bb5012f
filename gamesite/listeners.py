"""Opens the listening sockets."""

import socket

# Large enough for hundreds of clients that reconnect at once.
BACKLOG = 2048


def listen(host: str, port: int, count: int) -> list[socket.socket]:
    """Opens one socket per worker. Only then does the kernel spread connections evenly."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    # Bind without SO_REUSEPORT first, so that this fails if another process uses the port.
    first = socket.create_server((host, port), family=family, backlog=BACKLOG)
    if count == 1:
        return [first]
    with first:
        address = (host, first.getsockname()[1])
    return [
        socket.create_server(address, family=family, backlog=BACKLOG, reuse_port=True)
        for _ in range(count)
    ]
