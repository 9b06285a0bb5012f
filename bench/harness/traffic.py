"""Sends moves through relay rooms on a fixed schedule, and accounts for every delivery."""

import asyncio
import struct
from array import array
from bisect import bisect_right
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from contextlib import asynccontextmanager
from time import perf_counter, process_time

import psutil

from bench.harness.clients import connected, count_closed
from bench.harness.figures import Figures, Meter, percentiles
from bench.harness.relay_clients import SERIAL_DIGITS, Peer
from bench.harness.servers import Running
from bench.harness.timing import on_schedule, wait_until

# What has not arrived this long after the last message was sent is lost.
DRAIN_SECONDS = 5
# Gamesite's default limit for a socket.
MAX_MESSAGES_A_SECOND = 200
SEATING_SECONDS = 60
MAX_TIMED = 50_000
WARM_UP_SECONDS = 1.5


class Traffic:
    """The sockets take turns, so a move's serial number also tells who sent it."""

    def __init__(self, rooms: Sequence[Sequence[Peer]], pids: Sequence[int]) -> None:
        self.pids = pids
        self.rooms, self.seats = len(rooms), len(rooms[0])
        # Seat by seat, so that each room's messages are spread over the whole period.
        self.peers = [peer for seat in zip(*rooms, strict=True) for peer in seat]
        self.first_serial = 0
        self.sent_at = array("d")

    async def wait_for_seats(self) -> None:
        if not await wait_until(lambda: all(peer.seated for peer in self.peers), SEATING_SECONDS):
            raise RuntimeError("Some sockets got no seat.")

    def send_next(self) -> None:
        serial = self.first_serial + len(self.sent_at)
        self.sent_at.append(perf_counter())
        self.peers[serial % len(self.peers)].send_move(serial)

    def delivered(self) -> int:
        return sum(len(peer.serials) for peer in self.peers) // SERIAL_DIGITS

    @property
    def due(self) -> int:
        return len(self.sent_at) * (self.seats - 1)

    def has_all(self) -> bool:
        return self.delivered() >= self.due

    async def warm_up(self, deliveries_a_second: float) -> None:
        """Lets Node compile its hot code before anything is measured."""
        most = len(self.peers) * (self.seats - 1) * MAX_MESSAGES_A_SECOND / 2
        await self.trial(min(deliveries_a_second, most), WARM_UP_SECONDS)

    async def trial(
        self, deliveries_a_second: float, seconds: float, until: Callable[[], bool] | None = None
    ) -> Figures:
        await self.let_server_finish()
        return await self.measure(deliveries_a_second, seconds, until)

    async def measure(
        self, deliveries_a_second: float, seconds: float, until: Callable[[], bool] | None = None
    ) -> Figures:
        self.first_serial += len(self.sent_at)
        self.sent_at = array("d")
        for peer in self.peers:
            peer.listen_afresh()

        meter = Meter(*self.pids)
        moves_a_second = deliveries_a_second / (self.seats - 1)
        lags = await on_schedule([self.send_next], moves_a_second, seconds, until)
        # While sending only: a long wait for stragglers would hide a busy generator.
        share = (process_time() - meter.generator_before) / (perf_counter() - meter.began)
        await wait_until(self.has_all, DRAIN_SECONDS)
        usage = meter.read(self.delivered())
        return {
            **self.audit(),
            "sockets closed": count_closed(self.peers),
            **usage,
            "generator CPU, % of a core": 100 * share,
            **percentiles("generator lag", lags),
        }

    async def let_server_finish(self) -> None:
        """An overloaded trial must not spill into the next."""
        server = psutil.Process(self.pids[-1])
        for _ in range(100):
            server.cpu_percent()
            await asyncio.sleep(0.1)
            if server.cpu_percent() < 25:
                return

    def audit(self) -> Figures:
        good = received = 0
        stride = 1 + self.due // MAX_TIMED
        delays: list[float] = []
        for index, peer in enumerate(self.peers):
            packed = bytes.fromhex(peer.serials.decode())
            serials = struct.unpack(f">{len(packed) // 4}I", packed)
            received += len(serials)
            good += self.count_in_order(index, serials)
            for position in range(index % stride, len(serials), stride):
                if (move := serials[position] - self.first_serial) >= 0:
                    read = bisect_right(peer.lengths, position * SERIAL_DIGITS)
                    delays.append(peer.arrivals[read] - self.sent_at[move])
        return {
            "deliveries due": self.due,
            "lost": self.due - good,
            "out of order": received - good,
            **percentiles("delay", delays),
        }

    def count_in_order(self, receiver: int, serials: Iterable[int]) -> int:
        """Leaves out what came twice, after its sender's next, from another room, or as an echo."""
        sockets, good = len(self.peers), 0
        mates = range(receiver % self.rooms, sockets, self.rooms)
        latest = {mate: self.first_serial - 1 for mate in mates if mate != receiver}
        for serial in serials:
            sender = serial % sockets
            if serial > latest.get(sender, serial):
                latest[sender] = serial
                good += 1
        return good


@asynccontextmanager
async def seated(
    server: Running, dialect: type[Peer], rooms: int, seats: int
) -> AsyncIterator[Traffic]:
    traffic = Traffic([await dialect.fill_room(server, seats) for _ in range(rooms)], [server.pid])
    async with connected(traffic.peers):
        await traffic.wait_for_seats()
        yield traffic
