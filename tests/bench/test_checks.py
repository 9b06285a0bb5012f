"""A benchmark that cannot see a fault would report a broken server as fast."""

import asyncio
import math
from random import Random
from types import SimpleNamespace

import msgspec
import pytest
from picows import ws_create_server

from bench.harness.clients import TEXT, Client, connected
from bench.harness.figures import STOLEN, held_back, percentiles
from bench.harness.histogram import p99_bound
from bench.harness.relay_clients import GamesitePeer
from bench.harness.timing import wait_until
from bench.harness.traffic import Traffic
from bench.loads import snake
from rooms.transport.framing import PING, frame


def test_percentiles_are_by_nearest_rank():
    figures = percentiles("delay", reversed(range(1, 201)))
    assert list(figures.values()) == [100_000, 198_000, 200_000]


def sent_by_two_rooms_of_three(moves):
    """Sockets 0, 2 and 4 share a room. Move n leaves socket n % 6 at second n."""
    traffic = Traffic([[GamesitePeer("") for _ in range(3)] for _ in range(2)], [])
    traffic.sent_at.extend(range(moves))
    return traffic


def hear(peer, *serials):
    peer.note(b"".join(b"%08x" % serial for serial in serials))


@pytest.mark.parametrize(
    ("heard", "lost", "out_of_order"),
    [
        pytest.param([4, 2, 8, 10], 0, 0, id="senders interleaved"),
        pytest.param([2, 4, 10], 1, 0, id="one missing"),
        pytest.param([2, 2, 4, 10], 1, 1, id="one twice in place of another"),
        pytest.param([8, 2, 4, 10], 1, 1, id="one overtaken"),
        pytest.param([0, 2, 4, 8, 10], 0, 1, id="an echo"),
        pytest.param([1, 2, 4, 8, 10], 0, 1, id="another room's"),
    ],
)
def test_the_relay_audit_accounts_for_every_delivery(heard, lost, out_of_order):
    traffic = sent_by_two_rooms_of_three(12)
    hear(traffic.peers[0], *heard)
    for index, peer in enumerate(traffic.peers[1:], 1):
        hear(peer, *(move for move in range(index % 2, 12, 2) if move % 6 != index))
    figures = traffic.audit()
    assert figures["deliveries due"] == 24
    assert (figures["lost"], figures["out of order"]) == (lost, out_of_order)


def test_a_delay_runs_from_a_move_to_the_read_that_brought_it(monkeypatch):
    monkeypatch.setattr("bench.harness.relay_clients.perf_counter", iter([5, 20]).__next__)
    traffic = sent_by_two_rooms_of_three(12)
    hear(traffic.peers[0], 2, 4)
    hear(traffic.peers[0], 8)
    figures = traffic.audit()
    assert (figures["delay p50, ms"], figures["delay max, ms"]) == (3000, 12_000)


async def test_a_peer_hears_every_move_once_however_the_reads_are_cut():
    def move(serial):
        return frame(b'{"data":%b}' % (peer.template % serial))

    peer, rng = GamesitePeer(""), Random(0)
    async with await ws_create_server(lambda _: far_end, "127.0.0.1", 0) as server:
        far_end = Client("")
        peer.url = f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        async with connected([peer]):
            for first in range(0, 200, 4):
                other = rng.choice([b"", frame(b"{}"), frame(b"ping", PING)])
                stream = move(first) + other + b"".join(map(move, range(first + 1, first + 4)))
                cut = rng.choice([len(move(0)), rng.randrange(1, len(stream))])
                for part in stream[:cut], stream[cut:]:
                    far_end.transport.underlying_transport.write(part)
                    await asyncio.sleep(0.001)
            assert await wait_until(lambda: len(peer.serials) >= 200 * 8, 10)
    assert peer.serials == b"".join(b"%08x" % serial for serial in range(200))


def test_the_servers_p99_counts_only_what_happened_between_two_readings():
    before = {0.01: 0, 0.05: 0, math.inf: 500}
    assert p99_bound(before, {0.01: 98, 0.05: 99, math.inf: 600}) == 0.05
    assert math.isnan(p99_bound(before, before))


def test_a_snake_table_finds_ticks_gaps_and_swaps():
    table = snake.Table("", 4, Random(0))
    changes = [snake.Change("update", snake.Piece("snake", each)) for each in (1, 2, 2, 1, 1)]
    events = [msgspec.json.encode({"type": "game", "payload": each}) for each in changes]
    streams = [events, events, events[1:], [events[1], events[0], *events[2:]]]
    for player, stream in zip(table.players, streams, strict=True):
        for text in [events[0], snake.START.encode(), *stream, snake.END.encode(), events[0]]:
            arrived = SimpleNamespace(msg_type=TEXT, get_payload_as_bytes=lambda text=text: text)
            player.on_ws_frame(None, arrived)
    assert table.runner.tick_starts == [0, 2, 4]
    assert (table.lost(), table.disagreeing()) == (1, 2)


def test_a_snake_that_is_bitten_after_its_move_starts_no_tick():
    keeper = snake.Timekeeper("", Random(0))
    for snake_id, length in [(1, 3), (2, 9), (1, 2), (2, 10)]:
        piece = {"type": "snake", "id": snake_id, "dots": [[0, 0]] * length}
        keeper.note(msgspec.json.encode({"payload": {"type": "update", "payload": piece}}))
    assert keeper.tick_starts == [0, 3]


def test_a_run_from_which_the_hypervisor_took_time_is_marked():
    assert [held_back({STOLEN: percent}) for percent in (0, 4, 5)] == [False, False, True]
