import asyncio
from types import SimpleNamespace

import pytest

from rooms.transport import send_buffer
from rooms.transport.send_buffer import Flusher, SendBuffer


@pytest.fixture
def flusher(monkeypatch):
    monkeypatch.setattr(send_buffer, "flusher", flusher := Flusher())
    return flusher


def open_socket(write_frames):
    socket = SendBuffer(SimpleNamespace(write_frames=write_frames), on_backlog=None)
    socket.open()
    return socket


async def test_the_frames_of_one_turn_leave_in_one_write_at_its_end(flusher):
    socket = open_socket((writes := []).append)
    for turn in ((b"a", b"b"), (b"c",)):
        for frames in turn:
            socket.send(frames)
        await asyncio.sleep(0)
    assert writes == [b"ab", b"c"]


async def test_hurrying_sends_at_once_and_only_once(flusher):
    socket = open_socket((writes := []).append)
    socket.send(b"a")
    flusher.flush_now()
    assert writes == [b"a"]
    socket.send(b"b")
    await asyncio.sleep(0)
    assert writes == [b"a", b"b"]


async def test_a_failing_socket_does_not_hold_up_the_next(flusher, caplog):
    broken, sound = open_socket(lambda frames: 1 / 0), open_socket((writes := []).append)
    broken.send(b"a")
    sound.send(b"b")
    await asyncio.sleep(0)
    assert writes == [b"b"]
    assert "Could not write" in caplog.text


async def test_the_lease_is_checked_before_each_write(flusher):
    writes = []
    first, second = open_socket(writes.append), open_socket(writes.append)
    checks = iter([lambda: None, second.discard])
    flusher.flush_now()
    flusher.before_flush = lambda: next(checks)()
    first.send(b"a")
    second.send(b"b")
    await asyncio.sleep(0)
    assert writes == [b"a"]
