"""Sends messages through relay rooms at a fixed rate, and verifies every delivery."""

import asyncio
import struct
from array import array
from bisect import bisect_right
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from contextlib import asynccontextmanager
from time import perf_counter, process_time

import psutil

from bench.harness.clients import connected, count_closed
from bench.harness.relay_clients import SERIAL_DIGITS, RelayClient
from bench.harness.servers import RunningServer
from bench.harness.stats import Stats, UsageMeter, percentiles
from bench.harness.timing import run_in_batches, wait_until

# A delivery counts as lost if it has not arrived this long after the last send.
DRAIN_SECONDS = 5
# Gamesite's default rate limit for one socket.
MAX_MESSAGES_PER_SECOND = 200
JOIN_SECONDS = 60
MAX_LATENCY_SAMPLES = 50_000
WARM_UP_SECONDS = 1.5


class RelayTraffic:
    """Clients send in round-robin order, so a serial number also identifies the sender."""

    def __init__(self, rooms: Sequence[Sequence[RelayClient]], pids: Sequence[int]) -> None:
        self.pids = pids
        self.rooms, self.seats = len(rooms), len(rooms[0])
        # Interleave the rooms, so that each room's messages are spread evenly in time.
        self.clients = [client for seat in zip(*rooms, strict=True) for client in seat]
        self.first_serial = 0
        self.sent_at = array("d")

    async def wait_until_joined(self) -> None:
        if not await wait_until(lambda: all(each.joined for each in self.clients), JOIN_SECONDS):
            raise RuntimeError("Some sockets got no seat.")

    def send_next(self, count: int = 1) -> None:
        """A socket that has several of these messages to send writes them together."""
        sockets, start = len(self.clients), len(self.sent_at)
        self.sent_at.extend(array("d", [0]) * count)
        for number in range(start, start + min(count, sockets)):
            serials = range(self.first_serial + number, self.first_serial + start + count, sockets)
            self.sent_at[number::sockets] = array("d", [perf_counter()]) * len(serials)
            self.clients[serials[0] % sockets].send_numbered(serials)

    def delivered(self) -> int:
        return sum(len(client.serials) for client in self.clients) // SERIAL_DIGITS

    @property
    def expected(self) -> int:
        return len(self.sent_at) * (self.seats - 1)

    def all_delivered(self) -> bool:
        return self.delivered() >= self.expected

    async def warm_up(self, deliveries_per_second: float) -> None:
        """Lets Node compile its hot code before anything is measured."""
        max_rate = len(self.clients) * (self.seats - 1) * MAX_MESSAGES_PER_SECOND / 2
        await self.trial(min(deliveries_per_second, max_rate), WARM_UP_SECONDS)

    async def trial(
        self, deliveries_per_second: float, seconds: float, until: Callable[[], bool] | None = None
    ) -> Stats:
        await self.wait_until_idle()
        return await self.measure(deliveries_per_second, seconds, until)

    async def measure(
        self, deliveries_per_second: float, seconds: float, until: Callable[[], bool] | None = None
    ) -> Stats:
        self.first_serial += len(self.sent_at)
        self.sent_at = array("d")
        for client in self.clients:
            client.reset()

        meter = UsageMeter(*self.pids)
        messages_per_second = deliveries_per_second / (self.seats - 1)
        lags = await run_in_batches(self.send_next, messages_per_second, seconds, until)
        # Measured only while sending: a long wait for late deliveries would lower the average.
        cpu_share = (process_time() - meter.generator_before) / (perf_counter() - meter.started)
        await wait_until(self.all_delivered, DRAIN_SECONDS)
        usage = meter.read(self.delivered())
        return {
            **self.verify(),
            "sockets closed": count_closed(self.clients),
            **usage,
            "generator CPU, % of a core": 100 * cpu_share,
            **percentiles("generator lag", lags),
        }

    async def wait_until_idle(self) -> None:
        """The backlog of an overloaded trial must not affect the next one."""
        server = psutil.Process(self.pids[-1])
        for _ in range(100):
            server.cpu_percent()
            await asyncio.sleep(0.1)
            if server.cpu_percent() < 25:
                return

    def verify(self) -> Stats:
        in_order = received = 0
        stride = 1 + self.expected // MAX_LATENCY_SAMPLES
        delays: list[float] = []
        for index, client in enumerate(self.clients):
            packed = bytes.fromhex(client.serials.decode())
            serials = struct.unpack(f">{len(packed) // 4}I", packed)
            received += len(serials)
            in_order += self.count_in_order(index, serials)
            for position in range(index % stride, len(serials), stride):
                if (number := serials[position] - self.first_serial) >= 0:
                    read = bisect_right(client.lengths, position * SERIAL_DIGITS)
                    delays.append(client.arrivals[read] - self.sent_at[number])
        return {
            "deliveries due": self.expected,
            "lost": self.expected - in_order,
            "out of order": received - in_order,
            **percentiles("delay", delays),
        }

    def count_in_order(self, receiver: int, serials: Iterable[int]) -> int:
        """Does not count duplicates, reordered messages, echoes, or messages of other rooms."""
        sockets, in_order = len(self.clients), 0
        room_members = range(receiver % self.rooms, sockets, self.rooms)
        latest = {member: self.first_serial - 1 for member in room_members if member != receiver}
        for serial in serials:
            sender = serial % sockets
            if serial > latest.get(sender, serial):
                latest[sender] = serial
                in_order += 1
        return in_order


@asynccontextmanager
async def relay_traffic(
    server: RunningServer, client_class: type[RelayClient], rooms: int, seats: int
) -> AsyncIterator[RelayTraffic]:
    clients = [await client_class.create_room(server, seats) for _ in range(rooms)]
    traffic = RelayTraffic(clients, [server.pid])
    async with connected(traffic.clients):
        await traffic.wait_until_joined()
        yield traffic
