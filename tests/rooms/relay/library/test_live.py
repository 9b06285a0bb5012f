"""Live values and binary messages, in a room on its own."""

import pytest

from bench.harness.stage import settle
from rooms.relay.library import live
from rooms.runtime.dispatch import BINARY
from rooms.transport.close_codes import DisconnectReason


def values(frames):
    return [[(by, data) for by, _at, data in each["values"]] for each in frames if "values" in each]


def binary(header, data=b""):
    return BINARY + len(header).to_bytes(2) + header + data


async def test_only_the_latest_values_go_out_together_and_none_is_stored_or_replayed(table):
    ann, bob, cat = [await table.sit(seat) for seat in "abc"]
    table.runner.detach(cat.connection, DisconnectReason.DROPPED)
    saved, seq = table.room.dump(), table.room.hub.replay.seq
    for x in range(5):
        for client in (ann, bob):
            table.say(client, "live", data=x)
            table.say(client, "live", data=[x, client is ann], room=True)
    table.clock.advance(0.04)
    await settle()
    assert values(bob.take()) == [[("a", 0)], [(None, [4, True]), ("b", 4), ("a", 4)]]
    assert (table.room.dump(), table.room.hub.replay.seq, table.writer.waiting) == (saved, seq, [])

    table.say(bob, "leave")
    cat = table.join(seat="c", query={"epoch": 1, "seq": seq})
    await table.commit_all()
    assert (values(cat.heard), values([cat.heard[-1]["live"]])) == (
        [],
        [[("a", 4), (None, [4, True])]],
    )


@pytest.mark.parametrize(("size", "frames"), [(1, 64), (16_000, 33)])
async def test_a_slow_reader_is_skipped_and_then_gets_the_latest(table, size, frames):
    ann, slow = await table.sit("a"), await table.sit("b")
    for n in range(100):
        table.say(ann, "live", data=[n, "x" * size])
        table.say(ann, "ping", live=2**53)
        table.say(slow, "ping")
        table.clock.advance(0.04)
    got = [each for each in slow.take() if each["t"] == "live"]
    assert (len(values(ann.heard)), len(got)) == (100, frames)
    table.say(slow, "ping", live=got[-1]["mark"])
    table.say(ann, "live", data=[100])
    assert [frame[0][1][0] for frame in values(slow.take())] == [99, 100]


async def test_live_values_are_bounded_in_size_and_in_time(table):
    clients = [await table.sit(str(seat)) for seat in range(18)]
    table.say(clients[0], "live", data="x" * live.MAX_VALUE_BYTES)
    for client in clients[1:]:
        table.say(client, "live", data="x" * 16_000, at=0)
    refused = [each for each in clients if any(f.get("code") == "too_big" for f in each.heard)]
    assert refused == [clients[0], clients[-1]]
    [[_by, at, _data]] = next(each for each in clients[2].heard if each["t"] == "live")["values"]
    assert live.milliseconds() - at < 60_000


async def test_binary_is_replayed_and_never_reaches_a_client_that_reads_only_text(table):
    ann, bob = await table.sit("a", binary=True), await table.sit("b", binary=True)
    old, plain = await table.sit("c"), table.join()
    seq = table.room.hub.replay.seq
    table.deliver(ann, binary(b'{"t":"send","n":1,"kind":"Int16Array"}', b"\xff\x00"))
    for n, to in enumerate(["c", plain.connection.member.id], 2):
        table.deliver(ann, binary(f'{{"t":"send","n":{n},"to":"{to}"}}'.encode()))
    assert [each.get("code") for each in ann.heard[-3:]] == [None, "no_binary", "no_binary"]
    again = [
        table.join(seat=seat, query={"epoch": 1, "seq": seq, "binary": seat == "b"})
        for seat in "bc"
    ]
    got = [[f for f in each.heard if "kind" in f] for each in (bob, again[0], old, again[1], plain)]
    message = {"t": "message", "sender": "a", "kind": "Int16Array", "to": None, "seq": seq + 1}
    assert got == [[message | {"data": b"\xff\x00"}]] * 2 + [[]] * 3


async def test_a_malformed_binary_frame_is_refused(table):
    ann = await table.sit("a")
    for frame in (
        BINARY,
        BINARY + b"\x00",
        BINARY + b"\x00\x09{}",
        binary(b'{"t":"lock","n":1,"locked":true}'),
        binary(b'{"t":"send","n":1,"kind":"Float32Array"}', b"123"),
        binary(b'{"t":"send","n":1,"kind":"Function"}'),
        binary(b'{"t":"send","n":1}' + b" " * 500),
    ):
        table.deliver(ann, frame)
        assert [each["code"] for each in ann.take()] == ["invalid_message"]
