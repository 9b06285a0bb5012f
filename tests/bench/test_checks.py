"""A benchmark that cannot see a fault would report a broken server as fast."""

from random import Random

import msgspec

from bench import relay, snake
from bench.figures import percentiles


def test_percentiles_are_by_nearest_rank():
    figures = percentiles("delay", reversed(range(1, 201)))
    assert list(figures.values()) == [100_000, 198_000, 200_000]


def test_a_relay_peer_counts_what_comes_late_or_twice():
    peer = relay.Peer("", seat=0, seats=3)
    for seat, number in [(1, 1), (2, 1), (1, 3), (1, 2), (2, 1)]:
        peer.receive(relay.encode(relay.Event("broadcast", relay.Move(seat, number))))
    assert (len(peer.delays), peer.out_of_order) == (5, 2)


def test_a_snake_table_finds_ticks_gaps_and_swaps():
    table = snake.Table("", 4, Random(0))
    changes = [snake.Change("update", snake.Piece("snake", each)) for each in (1, 2, 2, 1, 1)]
    events = [msgspec.json.encode({"type": "game", "payload": each}) for each in changes]
    streams = [events, events, events[1:], [events[1], events[0], *events[2:]]]
    for player, stream in zip(table.players, streams, strict=True):
        for text in [events[0], snake.START.encode(), *stream, snake.END.encode(), events[0]]:
            player.receive(text)
    assert table.keeper.tick_starts == [0, 2, 4]
    assert (table.lost(), table.disagreeing()) == (1, 2)
