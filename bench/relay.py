"""Relay rooms in which every socket sends at a fixed rate."""

from argparse import ArgumentParser, Namespace
from array import array
from itertools import chain
from time import perf_counter

import msgspec

from bench.clients import Client, connected, count_closed
from bench.figures import Figures, Meter, percentiles
from bench.servers import Running, gamesite
from bench.timing import on_schedule, wait_until

# What has not arrived this long after the last message was sent is lost.
DRAIN_SECONDS = 5


class Move(msgspec.Struct):
    seat: int = 0
    number: int = 0
    sent_at: float = 0


class Event(msgspec.Struct):
    code: str
    data: Move


encode = msgspec.json.Encoder().encode
decode = msgspec.json.Decoder(Event).decode


class Peer(Client):
    def __init__(self, url: str, seat: int, seats: int) -> None:
        super().__init__(url)
        self.seat = seat
        self.seated = False
        self.sent = 0
        self.latest = [0] * seats
        self.out_of_order = 0
        self.delays = array("d")

    def move(self) -> None:
        self.sent += 1
        self.send(encode(Move(self.seat, self.sent, perf_counter())))

    def receive(self, text: bytes) -> None:
        event = decode(text)
        if event.code == "broadcast":
            move = event.data
            self.delays.append(perf_counter() - move.sent_at)
            self.out_of_order += move.number <= self.latest[move.seat]
            self.latest[move.seat] = move.number
        elif event.code == "connected":
            self.seated = True


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--rooms", type=int, default=20)
    parser.add_argument("--seats", type=int, default=16, help="sockets in each room")
    parser.add_argument("--rate", type=float, default=20, help="messages a second from each")
    parser.add_argument("--seconds", type=float, default=10)


async def open_room(server: Running, number: int) -> str:
    room = {"game": "Bench", "version": "1", "name": f"Room {number}"}
    reply = await server.http.post("/relay/api/room", json=room)
    return server.socket_url(f"/relay/{reply.json()['data']['uid']}")


async def run(options: Namespace) -> Figures:
    async with gamesite() as server:
        urls = [await open_room(server, number) for number in range(options.rooms)]
        # Seat by seat, so that each room's messages are spread over the whole period.
        peers = [Peer(url, seat, options.seats) for seat in range(options.seats) for url in urls]
        async with connected(peers):
            return await measure(server, peers, options)


async def measure(server: Running, peers: list[Peer], options: Namespace) -> Figures:
    def delivered() -> int:
        return sum(len(peer.delays) for peer in peers)

    if not await wait_until(lambda: all(peer.seated for peer in peers), 30):
        raise RuntimeError("Some sockets got no seat.")
    meter = Meter(server.pid)
    lags = await on_schedule([peer.move for peer in peers], options.rate, options.seconds)
    due = sum(peer.sent for peer in peers) * (options.seats - 1)
    await wait_until(lambda: delivered() >= due, DRAIN_SECONDS)
    usage = meter.read(delivered())
    return {
        "deliveries due": due,
        "lost": due - delivered(),
        "out of order": sum(peer.out_of_order for peer in peers),
        "sockets closed": count_closed(peers),
        **percentiles("delay", chain.from_iterable(peer.delays for peer in peers)),
        **usage,
        **percentiles("generator lag", lags),
    }
