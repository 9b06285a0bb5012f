"""What one client can hold of a worker: connections, bodies, unread replies and hashing."""

import asyncio
import resource
import signal
import socket
from contextlib import suppress

import pytest

from tests.support.relay import create_room, join
from tests.support.waiting import PATIENCE, until

UNFINISHED_HEADERS = b"GET /ws/lobby HTTP/1.1\r\nHost: localhost\r\n"
UNFINISHED_BODY = b"POST /api/game HTTP/1.1\r\nHost: localhost\r\nContent-Length: 900000\r\n\r\n"
NO_KEY = UNFINISHED_HEADERS + b"Upgrade: websocket\r\nConnection: Upgrade\r\n\r\n"


@pytest.fixture
def connect():
    opened = []

    def connect(site, data=b"", source="127.0.0.1"):
        opened.append(raw := socket.socket())
        raw.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 16 * 1024)
        raw.bind((source, 0))
        raw.connect(("127.0.0.1", site.port))
        with suppress(ConnectionError):
            raw.sendall(data)
        raw.setblocking(False)
        return raw

    yield connect
    for raw in opened:
        raw.close()


def has_ended(raw):
    """Without reading, which would count as progress."""
    established = 1
    return raw.getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO, 1)[0] != established


async def read_all(raw):
    data = bytearray()
    async with asyncio.timeout(PATIENCE):
        while chunk := await asyncio.get_running_loop().sock_recv(raw, 1 << 20):
            data += chunk
    return bytes(data)


async def large_reply(site):
    """A request whose reply has 250 KB."""
    room = await create_room(site)
    path = f"/relay/api/room/data/{room['uid']}"
    assert (await site.http.post(path, json={"data": {"x": "x" * 250_000}})).status_code == 200
    return f"GET {path} HTTP/1.1\r\nHost: localhost\r\n".encode()


async def test_pipelined_requests_are_all_answered_to_a_client_that_reads(site, connect):
    request = await large_reply(site)
    raw = connect(site, (request + b"\r\n") * 29 + request + b"Connection: close\r\n\r\n")
    replies = await read_all(raw)
    assert (replies.count(b"HTTP/1.1 200 OK"), len(replies) // 250_000) == (30, 30)


async def test_a_client_has_a_deadline_to_send_and_to_read(start_site, connect):
    site = await start_site(request_seconds=1)
    reader = connect(site, (await large_reply(site) + b"\r\n") * 100)
    writers = [connect(site, UNFINISHED_HEADERS + b"X: "), connect(site, UNFINISHED_BODY)]
    socket_ = await join(site, await create_room(site))

    def are_all_closed():
        for raw in writers:
            with suppress(OSError):
                raw.send(b"x")
        return all(map(has_ended, [reader, *writers]))

    await until(are_all_closed)
    await socket_.send({"id": 1, "msg": "still here"})
    await socket_.find(code="msg_sent")


async def test_an_address_past_its_limit_loses_its_own_idle_connections(start_site, connect):
    site = await start_site(connections_per_address=10)
    neighbour = connect(site, UNFINISHED_HEADERS)
    many = [connect(site, UNFINISHED_HEADERS, "127.0.0.2") for _ in range(30)]
    await until(lambda: [has_ended(raw) for raw in many] == [True] * 20 + [False] * 10)
    assert b"The site is as full as it can be" in await read_all(many[0])

    # 128 MiB of bodies in all, from addresses that are each within their limit.
    body = UNFINISHED_BODY + b"x" * 800_000
    sources = [f"127.0.1.{number % 20 + 1}" for number in range(200)]
    bodies = await asyncio.to_thread(lambda: [connect(site, body, each) for each in sources])
    await until(lambda: sum(map(has_ended, bodies)) >= 200 - 128 * 2**20 // 800_000)
    assert not has_ended(neighbour)


async def test_with_few_descriptors_a_worker_stays_up_and_says_that_it_is_full(start_site, connect):
    site = await start_site(unlimited_ips="127.0.0.1")
    resource.prlimit(site.process.pid, resource.RLIMIT_NOFILE, (200, 200))
    room = await create_room(site)
    for _ in range(300):
        connect(site, UNFINISHED_HEADERS, "127.0.0.2")
    sockets = [await site.socket("/ws/lobby") for _ in range(56)]
    assert await (await site.socket(f"/relay/{room['uid']}")).close_code() == 4011
    for path in ("/healthz", "/", "/static/rooms/site.css"):
        assert (await site.http.get(path)).status_code == 200
    assert all(each.connection.close_code is None for each in sockets)


async def test_a_malformed_upgrade_and_a_stop_with_requests_open_log_nothing(start_site, connect):
    site = await start_site()
    assert b" 400 " in await read_all(connect(site, NO_KEY))
    request = await large_reply(site) + b"\r\n"
    for data in (UNFINISHED_HEADERS, UNFINISHED_BODY, request * 100):
        connect(site, data)
    for _ in range(30):
        connect(site, b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n").close()
        connect(site, b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n")
    site.new_log()
    assert await site.stop() == 0
    assert site.new_log() == ""
    assert "Traceback" not in site.log()


async def test_after_a_freeze_all_that_was_sent_meanwhile_arrives(start_site):
    site = await start_site(message_burst=20, messages_per_second=10)
    room = await create_room(site)
    reader, sender = await join(site, room), await join(site, room)
    site.process.send_signal(signal.SIGSTOP)
    try:
        for number in range(100):
            await sender.send(number)
            await asyncio.sleep(0.025)  # The freeze is the subject: it must last 2 s.
    finally:
        site.process.send_signal(signal.SIGCONT)
    assert [(await reader.find(code="broadcast"))["data"] for _ in range(100)] == [*range(100)]
