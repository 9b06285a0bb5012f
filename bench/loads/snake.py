"""Snake rooms full of players who steer.

Two lines of chat mark the start and the end of the measured stretch. Between them everybody in a
room must get the same game events in the same order, which a count and a checksum show.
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
from bench.harness.compared_servers import CONTENDERS, OURS, add_server_argument
from bench.harness.figures import Figures, Meter, percentiles
from bench.harness.histogram import p99_bound, read_buckets
from bench.harness.servers import Running
from bench.harness.timing import on_schedule, wait_until

STEP_SECONDS = 0.5
DRAIN_SECONDS = 5
GAME_EVENT = b'{"type":"game"'
LATENESS = "gamesite_tick_lateness_seconds"
START, END = "bench starts", "bench ends"
# Turning from one axis to the other is never a reversal, once the first turn is made.
AXES = (("north", "south"), ("east", "west"))


class Piece(msgspec.Struct):
    type: str
    id: int
    dots: tuple[msgspec.Raw, ...] = ()


class Change(msgspec.Struct):
    type: str
    payload: Piece


class GameEvent(msgspec.Struct):
    payload: Change


decode_event = msgspec.json.Decoder(GameEvent).decode


class Player(Client):
    def __init__(self, url: str, rng: Random) -> None:
        super().__init__(url)
        self.rng = rng
        self.turns = 0
        self.has_played = self.measuring = self.finished = False
        self.arrivals = array("d")
        self.checksum = 0

    def command(self, kind: str, payload: str) -> None:
        self.send(msgspec.json.encode({"type": kind, "payload": payload}))

    def steer(self) -> None:
        self.turns += 1
        self.command("snake", self.rng.choice(AXES[self.turns % 2]))

    def on_ws_frame(self, transport: WSTransport, frame: WSFrame) -> None:
        # A short cut for nearly every frame, so that 5,000 players do not saturate the generator.
        text = frame.get_payload_as_bytes()
        if not text.startswith(GAME_EVENT):
            super().on_ws_frame(transport, frame)
        elif self.measuring:
            self.note(text)

    def receive(self, text: bytes) -> None:
        if text.startswith(b'{"type":"player","payload":{"type":"snake"'):
            self.has_played = True
        elif START.encode() in text:
            self.measuring = True
        elif END.encode() in text:
            self.measuring, self.finished = False, True

    def note(self, event: bytes) -> None:
        self.arrivals.append(perf_counter())
        self.checksum = crc32(event, self.checksum)


class Timekeeper(Player):
    """One player in each room also reads the events: a snake's second move shows a new tick."""

    def __init__(self, url: str, rng: Random) -> None:
        super().__init__(url, rng)
        self.moved: set[int] = set()
        self.lengths: dict[int, int] = {}
        self.tick_starts: list[int] = []

    def note(self, event: bytes) -> None:
        change = decode_event(event).payload
        if (snake := change.payload).type == "snake":
            # Being bitten is an update too, but only that makes a snake shorter.
            if change.type == "update" and len(snake.dots) >= self.lengths.get(snake.id, 0):
                if snake.id in self.moved or not self.tick_starts:
                    self.tick_starts.append(len(self.arrivals))
                    self.moved.clear()
                self.moved.add(snake.id)
            self.lengths[snake.id] = len(snake.dots)
        super().note(event)


class Table:
    """The players of one room."""

    def __init__(self, url: str, seats: int, rng: Random) -> None:
        self.runner = Timekeeper(url, rng)
        self.players = [self.runner, *(Player(url, rng) for _ in range(seats - 1))]

    def lost(self) -> int:
        counts = [len(player.arrivals) for player in self.players]
        return sum(max(counts) - count for count in counts)

    def disagreeing(self) -> int:
        checksums = Counter(player.checksum for player in self.players)
        return len(self.players) - max(checksums.values())

    def beats(self) -> list[float]:
        """When each tick reached each player, less the steps before it. On time, all are equal."""
        return [
            player.arrivals[start] - tick * STEP_SECONDS
            for player in self.players
            for tick, start in enumerate(self.runner.tick_starts)
            if start < len(player.arrivals)
        ]

    def lateness(self) -> list[float]:
        beats = self.beats()
        earliest = min(beats, default=0)
        return [beat - earliest for beat in beats]

    def ticks_due(self, began: float, ended: float) -> int:
        phase = min(self.beats(), default=began)
        return int((ended - phase) // STEP_SECONDS) + 1


def add_arguments(parser: ArgumentParser) -> None:
    add_server_argument(parser, OURS)
    parser.add_argument("--rooms", type=int, default=20)
    parser.add_argument("--seats", type=int, default=50, help="players in each room")
    parser.add_argument("--side", type=int, default=100, help="the board's width and height")
    parser.add_argument("--rate", type=float, default=1, help="turns a second from each")
    parser.add_argument("--seconds", type=float, default=20)


async def open_room(server: Running, options: Namespace) -> str:
    form = {"limit": options.seats, "width": options.side, "height": options.side}
    reply = await server.http.post("/api/games", data=form)
    return server.socket_url(f"/ws/games/{reply.raise_for_status().json()['id']}")


async def run(options: Namespace) -> Figures:
    rng = Random(0)
    async with CONTENDERS[options.server].running() as server:
        urls = [await open_room(server, options) for _ in range(options.rooms)]
        tables = [Table(url, options.seats, rng) for url in urls]
        players = [player for table in tables for player in table.players]
        async with connected(players):
            return await measure(server, tables, players, options)


async def measure(
    server: Running, tables: list[Table], players: list[Player], options: Namespace
) -> Figures:
    def mark(line: str) -> float:
        for table in tables:
            table.runner.command("broadcast", line)
        return perf_counter()

    if not await wait_until(lambda: all(player.has_played for player in players), 60):
        raise RuntimeError("Some players got no snake.")
    before = await read_buckets(server, LATENESS)
    meter, began = Meter(server.pid), mark(START)
    steering = on_schedule([player.steer for player in players], options.rate, options.seconds)
    lags, _ = await asyncio.gather(steering, asyncio.sleep(options.seconds))
    ended = mark(END)
    await wait_until(lambda: all(player.finished for player in players), DRAIN_SECONDS)
    usage = meter.read(sum(len(player.arrivals) for player in players))
    own_lateness = p99_bound(before, await read_buckets(server, LATENESS))
    return {
        "ticks due": sum(table.ticks_due(began, ended) for table in tables),
        "ticks seen": sum(len(table.runner.tick_starts) for table in tables),
        "lost": sum(table.lost() for table in tables),
        "players whose events differ": sum(table.disagreeing() for table in tables),
        "sockets closed": count_closed(players),
        **percentiles("tick lateness", (late for table in tables for late in table.lateness())),
        "tick lateness p99 by /metrics, at most, ms": 1000 * own_lateness,
        **usage,
        **percentiles("generator lag", lags),
    }
