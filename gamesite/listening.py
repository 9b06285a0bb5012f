"""Opens the port."""

import socket

# A whole pub reconnects at once, and waits its turn.
BACKLOG = 2048


def listen(host: str, port: int, count: int) -> list[socket.socket]:
    """One socket for each worker, since the kernel shares a port evenly only that way."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    # Without SO_REUSEPORT, which would also share the port with a stranger.
    first = socket.create_server((host, port), family=family, backlog=BACKLOG)
    if count == 1:
        return [first]
    with first:
        address = (host, first.getsockname()[1])
    return [
        socket.create_server(address, family=family, backlog=BACKLOG, reuse_port=True)
        for _ in range(count)
    ]
