"""Snake rooms full of players who steer.

Two chat lines mark the start and the end of the measurement. Between them, all players of a room
must receive the same game events in the same order. A count and a checksum verify that.
"""

import asyncio
from argparse import ArgumentParser, Namespace
from array import array
from collections import Counter
from random import Random
from time import perf_counter
from zlib import crc32

import msgspec
from picows import WSFrame, WSTransport

from bench.harness.clients import Client, connected, count_closed
from bench.harness.compared_servers import GAMESITE_SERVERS, SERVERS, add_server_argument
from bench.harness.prometheus import p99_bound, read_buckets
from bench.harness.servers import RunningServer
from bench.harness.stats import Stats, UsageMeter, percentiles
from bench.harness.timing import run_at_rate, wait_until

STEP_SECONDS = 0.5
DRAIN_SECONDS = 5
GAME_EVENT = b'{"type":"game"'
LATENESS = "gamesite_tick_lateness_seconds"
START, END = "bench starts", "bench ends"
# Turning from one axis to the other is never a reversal, once the first turn is made.
AXES = (("north", "south"), ("east", "west"))


class GameObject(msgspec.Struct):
    type: str
    id: int
    dots: tuple[msgspec.Raw, ...] = ()


class Change(msgspec.Struct):
    type: str
    payload: GameObject


class GameEvent(msgspec.Struct):
    payload: Change


decode_event = msgspec.json.Decoder(GameEvent).decode


class SnakeClient(Client):
    def __init__(self, url: str, rng: Random) -> None:
        super().__init__(url)
        self.rng = rng
        self.turns = 0
        self.has_snake = self.measuring = self.finished = False
        self.arrivals = array("d")
        self.checksum = 0

    def command(self, kind: str, payload: str) -> None:
        self.send(msgspec.json.encode({"type": kind, "payload": payload}))

    def steer(self) -> None:
        self.turns += 1
        self.command("snake", self.rng.choice(AXES[self.turns % 2]))

    def on_ws_frame(self, transport: WSTransport, frame: WSFrame) -> None:
        # A fast path for nearly every frame, so that 5,000 players do not saturate the generator.
        text = frame.get_payload_as_bytes()
        if not text.startswith(GAME_EVENT):
            super().on_ws_frame(transport, frame)
        elif self.measuring:
            self.record(text)

    def receive(self, text: bytes) -> None:
        if text.startswith(b'{"type":"player","payload":{"type":"snake"'):
            self.has_snake = True
        elif START.encode() in text:
            self.measuring = True
        elif END.encode() in text:
            self.measuring, self.finished = False, True

    def record(self, event: bytes) -> None:
        self.arrivals.append(perf_counter())
        self.checksum = crc32(event, self.checksum)


class TickObserver(SnakeClient):
    """One client per room decodes the events. When a snake moves again, a new tick has begun."""

    def __init__(self, url: str, rng: Random) -> None:
        super().__init__(url, rng)
        self.moved: set[int] = set()
        self.lengths: dict[int, int] = {}
        self.tick_starts: list[int] = []

    def record(self, event: bytes) -> None:
        change = decode_event(event).payload
        if (snake := change.payload).type == "snake":
            # A bite also sends an update. Unlike a move, it makes the snake shorter.
            if change.type == "update" and len(snake.dots) >= self.lengths.get(snake.id, 0):
                if snake.id in self.moved or not self.tick_starts:
                    self.tick_starts.append(len(self.arrivals))
                    self.moved.clear()
                self.moved.add(snake.id)
            self.lengths[snake.id] = len(snake.dots)
        super().record(event)


class RoomClients:
    """The players of one room."""

    def __init__(self, url: str, seats: int, rng: Random) -> None:
        self.observer = TickObserver(url, rng)
        self.players = [self.observer, *(SnakeClient(url, rng) for _ in range(seats - 1))]

    def count_lost(self) -> int:
        counts = [len(player.arrivals) for player in self.players]
        return sum(max(counts) - count for count in counts)

    def count_mismatches(self) -> int:
        checksums = Counter(player.checksum for player in self.players)
        return len(self.players) - max(checksums.values())

    def tick_offsets(self) -> list[float]:
        """Each tick's arrival time minus its place in the schedule. All equal if none is late."""
        return [
            player.arrivals[start] - tick * STEP_SECONDS
            for player in self.players
            for tick, start in enumerate(self.observer.tick_starts)
            if start < len(player.arrivals)
        ]

    def lateness(self) -> list[float]:
        tick_offsets = self.tick_offsets()
        earliest = min(tick_offsets, default=0)
        return [offset - earliest for offset in tick_offsets]

    def ticks_due(self, started: float, ended: float) -> int:
        phase = min(self.tick_offsets(), default=started)
        return int((ended - phase) // STEP_SECONDS) + 1


def add_arguments(parser: ArgumentParser) -> None:
    add_server_argument(parser, GAMESITE_SERVERS)
    parser.add_argument("--rooms", type=int, default=20)
    parser.add_argument("--seats", type=int, default=50, help="players in each room")
    parser.add_argument("--side", type=int, default=100, help="the board's width and height")
    parser.add_argument("--rate", type=float, default=1, help="turns a second from each")
    parser.add_argument("--seconds", type=float, default=20)


async def create_room(server: RunningServer, options: Namespace) -> str:
    form = {"limit": options.seats, "width": options.side, "height": options.side}
    reply = await server.http.post("/api/games", data=form)
    return server.socket_url(f"/ws/games/{reply.raise_for_status().json()['id']}")


async def run(options: Namespace) -> Stats:
    rng = Random(0)
    async with SERVERS[options.server].running() as server:
        urls = [await create_room(server, options) for _ in range(options.rooms)]
        rooms = [RoomClients(url, options.seats, rng) for url in urls]
        players = [player for room in rooms for player in room.players]
        async with connected(players):
            return await measure(server, rooms, players, options)


async def measure(
    server: RunningServer, rooms: list[RoomClients], players: list[SnakeClient], options: Namespace
) -> Stats:
    def mark(line: str) -> float:
        for room in rooms:
            room.observer.command("broadcast", line)
        return perf_counter()

    if not await wait_until(lambda: all(player.has_snake for player in players), 60):
        raise RuntimeError("Some players got no snake.")
    before = await read_buckets(server, LATENESS)
    meter, started = UsageMeter(server.pid), mark(START)
    steering = run_at_rate([player.steer for player in players], options.rate, options.seconds)
    lags, _ = await asyncio.gather(steering, asyncio.sleep(options.seconds))
    ended = mark(END)
    await wait_until(lambda: all(player.finished for player in players), DRAIN_SECONDS)
    usage = meter.read(sum(len(player.arrivals) for player in players))
    server_lateness = p99_bound(before, await read_buckets(server, LATENESS))
    return {
        "ticks due": sum(room.ticks_due(started, ended) for room in rooms),
        "ticks seen": sum(len(room.observer.tick_starts) for room in rooms),
        "lost": sum(room.count_lost() for room in rooms),
        "players whose events differ": sum(room.count_mismatches() for room in rooms),
        "sockets closed": count_closed(players),
        **percentiles("tick lateness", (late for room in rooms for late in room.lateness())),
        "tick lateness p99 by /metrics, at most, ms": 1000 * server_lateness,
        **usage,
        **percentiles("generator lag", lags),
    }
