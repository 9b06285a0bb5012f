import asyncio
import json
import socket
from contextlib import suppress

import psutil
import pytest
from websockets.exceptions import ConnectionClosed

from tests.support.relay import create_room, join
from tests.support.waiting import until

MIB = 1024 * 1024
# asyncio raises the second when websockets aborts a transport that closed with data unsent.
CLOSED_WHILE_SENDING = (ConnectionClosed, AttributeError)


async def stalled_client(site, room):
    narrow = socket.socket()
    narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 64 * 1024)
    narrow.connect(("127.0.0.1", site.port))
    stalled = await join(site, room, sock=narrow)
    stalled.connection.transport.pause_reading()
    return stalled


@pytest.mark.parametrize("size", [256 * 1024 + 1, 5 * MIB])
@pytest.mark.two_workers
async def test_an_oversized_message_closes_its_sender_alone(site, size):
    room = await create_room(site)
    reader, sender = await join(site, room), await join(site, room)
    await sender.send("before")
    with suppress(*CLOSED_WHILE_SENDING):
        await sender.send_raw(json.dumps("x" * (size - 2)))
    messages, code = await sender.rest()
    assert ([message["code"] for message in messages], code) == (["too_big"], 4009)
    heard = [(await reader.next())["code"] for _ in range(3)]
    assert heard == ["player_join", "broadcast", "player_leave"]


@pytest.mark.parametrize(("count", "size"), [(20_000, 1), (60, 200_000)])
@pytest.mark.two_workers
async def test_a_flood_closes_its_sender_and_readers_get_all_that_was_let_in(site, count, size):
    room = await create_room(site)
    reader, flooder = await join(site, room), await join(site, room)
    with suppress(*CLOSED_WHILE_SENDING):
        for number in range(count):
            await flooder.send([number, "x" * size])
    messages, code = await flooder.rest()
    assert (messages[-1]["code"], code) == ("too_fast", 4007)
    await reader.find(code="player_join")
    numbers = []
    while (message := await reader.next())["code"] == "broadcast":
        numbers.append(message["data"][0])
    assert message["code"] == "player_leave"
    assert numbers == list(range(len(numbers)))
    assert 5 <= len(numbers) < count


async def test_a_flood_of_pings_counts_like_any_other(site):
    flooder = await site.socket("/ws/lobby")
    flooder.connection.transport.write(b"\x89\x80\0\0\0\0" * 5000)
    assert await flooder.close_code() == 4007


@pytest.mark.parametrize("daphne", [False, True], ids=["serve", "daphne"])
async def test_a_client_that_stops_reading_is_closed_and_the_others_lose_nothing(
    start_site, daphne
):
    site = await start_site(daphne=daphne, bytes_per_second=1000 * MIB, byte_burst=1000 * MIB)
    room = await create_room(site)
    stalled = await stalled_client(site, room)
    sender, reader = await join(site, room), await join(site, room)
    server = psutil.Process(site.process.pid)
    memory_before = server.memory_info().rss

    stalled_rest = None
    for number in range(500):  # 100 MB
        await sender.send([number, "x" * 200_000])
        message = await reader.next()
        if message["code"] == "player_leave":
            assert message["sender"] == stalled.uid
            stalled.connection.transport.resume_reading()
            stalled_rest = asyncio.create_task(stalled.rest())
            message = await reader.next()
        assert message["data"][0] == number
        reader.texts.clear()

    assert server.memory_info().rss - memory_before < 40 * MIB
    messages, code = await stalled_rest
    assert (messages[-1]["code"], code) == ("too_slow", 4008)
    numbers = [message["data"][0] for message in messages if message["code"] == "broadcast"]
    assert numbers == list(range(len(numbers)))
    assert len(numbers) > 4 * MIB / 200_000


async def test_sockets_past_an_addresss_limit_are_told_why_until_one_closes(start_site):
    site = await start_site(sockets_per_address=2, proxies="127.0.0.1")
    room = await create_room(site)
    path = f"/relay/{room['uid']}"
    home = [{"X-Forwarded-For": f"2001:db8:0:1::{n}"} for n in (1, 2, 3)]
    _stayer, leaver = [await join(site, room, headers=headers) for headers in home[:2]]

    messages, code = await (await site.socket(path, headers=home[2])).rest()
    assert (messages[0]["code"], code) == ("too_many_sockets", 4010)
    await join(site, room, headers={"X-Forwarded-For": "2001:db8:0:2::1"})

    async def gets_in():
        return (await (await site.socket(path, headers=home[2])).next())["code"] == "connected"

    await leaver.close()
    await until(gets_in)


async def test_a_full_worker_refuses_newcomers_and_serves_those_who_are_in(start_site):
    site = await start_site(sockets_per_worker=2)
    room = await create_room(site)
    sender, reader = await join(site, room), await join(site, room)
    assert await (await site.socket(f"/relay/{room['uid']}")).close_code() == 4011
    assert (await site.http.get("/api/capacity")).json()["capacity"] >= 1
    await sender.send("hello")
    assert (await reader.next())["data"] == "hello"


async def test_a_client_that_says_goodbye_but_never_reads_its_backlog_loses_its_seat(start_site):
    site = await start_site(backlog_bytes=100 * MIB, byte_burst=100 * MIB)
    room = await create_room(site)
    ghost = await stalled_client(site, room)
    sender = await join(site, room)
    for _ in range(60):
        await sender.send({"id": 1, "msg": "x" * 200_000})
        await sender.find(code="msg_sent")
    ghost.connection.transport.write(b"\x88\x82\0\0\0\0\x03\xe8")
    assert (await sender.next())["code"] == "player_leave"
