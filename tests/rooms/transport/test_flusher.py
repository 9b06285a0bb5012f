from types import SimpleNamespace

import pytest

from bench.harness.clock import FakeClock
from rooms.transport import send_buffer
from rooms.transport.send_buffer import Flusher, SendBuffer

WRITE_SECONDS = 0.001


class Network:
    """Each write takes time on the test's clock."""

    def __init__(self):
        self.clock = FakeClock()
        self.spent = 0.0
        self.writes = []

    def now(self):
        return self.clock.time() + self.spent

    def call_later(self, delay, callback, *args, context):
        self.clock.call_later(delay, lambda: callback(*args), context=context)

    def write(self, frames):
        self.spent += WRITE_SECONDS
        self.writes.append(frames)
        return 0

    def socket(self):
        socket = SendBuffer(SimpleNamespace(write_frames=self.write), on_backlog=None)
        socket.open()
        return socket

    def run(self, seconds):
        self.clock.advance(seconds)
        writes, self.writes = self.writes, []
        return writes


@pytest.fixture
def network(monkeypatch):
    network = Network()
    monkeypatch.setattr(send_buffer, "monotonic", network.now)
    monkeypatch.setattr(send_buffer, "asyncio", SimpleNamespace(get_running_loop=lambda: network))
    monkeypatch.setattr(send_buffer, "flusher", Flusher())
    return network


def busy_sockets(network, count):
    sockets = [network.socket() for _ in range(count)]
    for socket in sockets:
        socket.send(b"first")
    assert network.run(0) == [b"first"] * count
    return sockets


def test_a_busy_socket_gets_its_frames_in_one_write_and_within_20_ms(network):
    socket = busy_sockets(network, 100)[0]
    socket.send(b"a")
    assert network.run(0.019) == []
    socket.send(b"b")
    assert network.run(0.002) == [b"ab"]


def test_the_less_that_writing_takes_the_sooner_frames_leave(network):
    (socket,) = busy_sockets(network, 1)
    socket.send(b"a")
    assert network.run(WRITE_SECONDS * (send_buffer.BATCH_FACTOR + 0.1)) == [b"a"]


def test_a_quiet_socket_does_not_wait_beside_busy_ones(network):
    quiet = network.socket()
    network.run(1)
    busy = busy_sockets(network, 100)[0]
    busy.send(b"gathered")
    quiet.send(b"at once")
    assert network.run(0) == [b"at once"]
    assert network.run(0.021) == [b"gathered"]


def test_hurrying_sends_only_what_need_not_wait_and_only_once(network):
    quiet = network.socket()
    network.run(1)
    busy_sockets(network, 100)[0].send(b"gathered")
    quiet.send(b"at once")
    send_buffer.flusher.flush_now()
    assert network.writes == [b"at once"]
    assert network.run(1) == [b"at once", b"gathered"]
