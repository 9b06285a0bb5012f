"""A benchmark that cannot see a fault would report a broken server as fast."""

import asyncio
import math
from collections import defaultdict
from random import Random
from types import SimpleNamespace

import msgspec
import pytest
from picows import ws_create_server

from bench.harness.clients import TEXT, Client, connected
from bench.harness.prometheus import p99_bound
from bench.harness.relay_clients import GamesiteClient
from bench.harness.stats import CPU_STEAL, is_limited_externally, percentiles
from bench.harness.timing import run_in_batches, wait_until
from bench.harness.traffic import RelayTraffic
from bench.loads import snake
from rooms.transport.framing import PING, frame


def test_percentiles_are_by_nearest_rank():
    stats = percentiles("delay", reversed(range(1, 201)))
    assert list(stats.values()) == [100_000, 198_000, 200_000]


def sent_by_two_rooms_of_three(count):
    """Sockets 0, 2 and 4 share a room. Socket n % 6 sends message n at second n."""
    traffic = RelayTraffic([[GamesiteClient("") for _ in range(3)] for _ in range(2)], [])
    traffic.sent_at.extend(range(count))
    return traffic


def receive(client, *serials):
    client.record(b"".join(b"%08x" % serial for serial in serials))


@pytest.mark.parametrize(
    ("received", "lost", "out_of_order"),
    [
        pytest.param([4, 2, 8, 10], 0, 0, id="senders interleaved"),
        pytest.param([2, 4, 10], 1, 0, id="one missing"),
        pytest.param([2, 2, 4, 10], 1, 1, id="one twice in place of another"),
        pytest.param([8, 2, 4, 10], 1, 1, id="one overtaken"),
        pytest.param([0, 2, 4, 8, 10], 0, 1, id="an echo"),
        pytest.param([1, 2, 4, 8, 10], 0, 1, id="another room's"),
    ],
)
def test_the_relay_load_verifies_every_delivery(received, lost, out_of_order):
    traffic = sent_by_two_rooms_of_three(12)
    receive(traffic.clients[0], *received)
    for index, client in enumerate(traffic.clients[1:], 1):
        receive(client, *(message for message in range(index % 2, 12, 2) if message % 6 != index))
    stats = traffic.verify()
    assert stats["deliveries due"] == 24
    assert (stats["lost"], stats["out of order"]) == (lost, out_of_order)


def test_latency_runs_from_a_send_to_the_read_that_delivered_it(monkeypatch):
    monkeypatch.setattr("bench.harness.relay_clients.perf_counter", iter([5, 20]).__next__)
    traffic = sent_by_two_rooms_of_three(12)
    receive(traffic.clients[0], 2, 4)
    receive(traffic.clients[0], 8)
    stats = traffic.verify()
    assert (stats["delay p50, ms"], stats["delay max, ms"]) == (3000, 12_000)


async def test_a_client_records_every_message_once_however_the_reads_are_split():
    def message(serial):
        return frame(b'{"data":%b}' % (client.template % serial))

    client, rng = GamesiteClient(""), Random(0)
    async with await ws_create_server(lambda _: server_side, "127.0.0.1", 0) as server:
        server_side = Client("")
        client.url = f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        async with connected([client]):
            for first in range(0, 200, 4):
                other = rng.choice([b"", frame(b"{}"), frame(b"ping", PING)])
                stream = (
                    message(first) + other + b"".join(map(message, range(first + 1, first + 4)))
                )
                cut = rng.choice([len(message(0)), rng.randrange(1, len(stream))])
                for part in stream[:cut], stream[cut:]:
                    server_side.transport.underlying_transport.write(part)
                    await asyncio.sleep(0.001)
            assert await wait_until(lambda: len(client.serials) >= 200 * 8, 10)
    assert client.serials == b"".join(b"%08x" % serial for serial in range(200))


async def test_messages_that_are_due_together_leave_their_own_sockets_in_order():
    class Listener(Client):
        def receive(self, text):
            heard[self].append(text)

    heard, traffic = defaultdict(list), sent_by_two_rooms_of_three(0)
    async with await ws_create_server(lambda _: Listener(""), "127.0.0.1", 0) as server:
        for client in traffic.clients:
            client.url = f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        async with connected(traffic.clients):
            for count in 1, 4, 20, 5:
                traffic.send_next(count)
            assert await wait_until(lambda: sum(map(len, heard.values())) == 30, 10)
    assert sorted(heard.values()) == [
        [client.template % serial for serial in range(sender, 30, 6)] for sender in range(6)
    ]
    assert all(traffic.sent_at)


async def test_a_generator_that_stalls_catches_up_and_reports_its_lag(monkeypatch):
    clock, batches = SimpleNamespace(now=0), []

    def act(count):
        batches.append(count)
        clock.now += 0.5 if len(batches) == 2 else 0.125

    monkeypatch.setattr("bench.harness.timing.perf_counter", lambda: clock.now)
    lags = await run_in_batches(act, rate=8, seconds=1)
    assert batches == [1, 1, 4, 1, 1]
    assert [8 * lag for lag in lags] == [1, 4, 4, 3, 2, 1, 1, 1]


def test_the_servers_p99_counts_only_what_happened_between_two_readings():
    before = {0.01: 0, 0.05: 0, math.inf: 500}
    assert p99_bound(before, {0.01: 98, 0.05: 99, math.inf: 600}) == 0.05
    assert math.isnan(p99_bound(before, before))


def test_the_snake_load_finds_ticks_gaps_and_swaps():
    room = snake.RoomClients("", 4, Random(0))
    changes = [snake.Change("update", snake.GameObject("snake", each)) for each in (1, 2, 2, 1, 1)]
    events = [msgspec.json.encode({"type": "game", "payload": each}) for each in changes]
    streams = [events, events, events[1:], [events[1], events[0], *events[2:]]]
    for player, stream in zip(room.players, streams, strict=True):
        for text in [events[0], snake.START.encode(), *stream, snake.END.encode(), events[0]]:
            arrived = SimpleNamespace(msg_type=TEXT, get_payload_as_bytes=lambda text=text: text)
            player.on_ws_frame(None, arrived)
    assert room.observer.tick_starts == [0, 2, 4]
    assert (room.count_lost(), room.count_mismatches()) == (1, 2)


def test_a_snake_that_is_bitten_after_its_move_starts_no_tick():
    observer = snake.TickObserver("", Random(0))
    for snake_id, length in [(1, 3), (2, 9), (1, 2), (2, 10)]:
        piece = {"type": "snake", "id": snake_id, "dots": [[0, 0]] * length}
        observer.record(msgspec.json.encode({"payload": {"type": "update", "payload": piece}}))
    assert observer.tick_starts == [0, 3]


def test_a_run_from_which_the_hypervisor_took_time_is_marked():
    assert [is_limited_externally({CPU_STEAL: percent}) for percent in (0, 4, 5)] == [
        False,
        False,
        True,
    ]
