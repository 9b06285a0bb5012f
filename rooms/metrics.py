"""What this worker counts. /metrics shows every worker's figures, whichever one is asked."""

import asyncio
import sys
from collections.abc import Callable

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    disable_created_metrics,
)
from prometheus_client.metrics_core import CounterMetricFamily, GaugeMetricFamily, Metric

USAGE_SECONDS = 5

disable_created_metrics()  # type: ignore[no-untyped-call]
registry = CollectorRegistry()


class LoopMetric:
    """Only the event loop changes it, so it can do without the lock that makes others slow."""

    def __init__(
        self, name: str, description: str, family: Callable[..., Metric] = CounterMetricFamily
    ) -> None:
        self.total = 0
        self._family = family
        self._about = name, description
        registry.register(self)

    def collect(self) -> list[Metric]:
        return [self._family(*self._about, self.total)]


ROOMS = Gauge("gamesite_rooms", "Rooms running", registry=registry)
SOCKETS = Gauge("gamesite_sockets", "Sockets open", registry=registry)
TIMERS = LoopMetric("gamesite_timers", "Timers that games have running", GaugeMetricFamily)
OVERLOADED = Gauge("gamesite_overloaded", "1 while newcomers are refused", registry=registry)
MESSAGES = LoopMetric("gamesite_messages", "Messages received from sockets")
SENT_BYTES = LoopMetric("gamesite_sent_bytes", "Bytes sent to sockets")
CLOSES = Counter(
    "gamesite_closes",
    "Sockets that the server closed; too_slow is a slow reader",
    ["reason"],
    registry=registry,
)
REFUSALS = Counter("gamesite_refusals", "Requests refused", ["code"], registry=registry)
LEASES_LOST = Counter("gamesite_leases_lost", "Times that the lease lapsed", registry=registry)
TICK_LATENESS = Histogram(
    "gamesite_tick_lateness_seconds",
    "How late rooms' repeating timers fired",
    buckets=[0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1],
    registry=registry,
)


class Usage:
    """What the process holds. Counting it walks every task and descriptor, and the registry is
    read up to 50 times a second while people join, so it keeps the last count."""

    def __init__(self) -> None:
        self._process = ProcessCollector(registry=None)
        self._counted: list[Metric] = []

    def collect(self) -> list[Metric]:
        return self._counted

    async def run(self) -> None:
        while True:
            tasks, blocks = len(asyncio.all_tasks()), sys.getallocatedblocks()
            self._counted = [
                GaugeMetricFamily("gamesite_tasks", "Unfinished asyncio tasks", tasks),
                GaugeMetricFamily("gamesite_memory_blocks", "Python's allocated blocks", blocks),
                *self._process.collect(),
            ]
            await asyncio.sleep(USAGE_SECONDS)


usage = Usage()
registry.register(usage)
