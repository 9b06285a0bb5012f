"""Each worker tells all of them how it is, once a second."""

import asyncio
from contextlib import suppress
from time import monotonic

from prometheus_client.metrics_core import Metric

from rooms import metrics
from rooms.cluster.bus import bus
from rooms.cluster.events import WorkerStatus
from rooms.cluster.load import load_monitor
from rooms.database_status import database_status
from rooms.transport.sockets import open_sockets

REPORT_SECONDS = 1
SOONEST_SECONDS = 0.02
SILENT_SECONDS = 3


class Presence:
    def __init__(self, worker_id: str) -> None:
        self._worker_id = worker_id
        self._heard: dict[str, tuple[float, WorkerStatus]] = {}
        self._counted = (monotonic(), 0.0)
        self._rate = 0.0
        bus.listen(WorkerStatus, self._receive)

    def statuses(self) -> list[WorkerStatus]:
        return list((self._recent() | {self._worker_id: self._status()}).values())

    def collect(self) -> list[Metric]:
        """Every worker's figures, as a Prometheus collector gives them."""
        families = {
            family.name: Metric(family.name, family.documentation, family.type)
            for family in metrics.registry.collect()
        }
        for status in self.statuses():
            for family, name, labels, value in status.samples:
                if family in families:  # A worker of another release may have others.
                    families[family].add_sample(name, labels | {"worker": status.worker}, value)
        return list(families.values())

    async def run(self) -> None:
        while True:
            open_sockets.busy_changed.clear()
            self._measure_rate()
            await bus.send(self._status())
            self._apply_statuses()
            await asyncio.sleep(SOONEST_SECONDS)
            with suppress(TimeoutError):
                async with asyncio.timeout(REPORT_SECONDS):
                    await open_sockets.busy_changed.wait()

    def _measure_rate(self) -> None:
        now, total = monotonic(), metrics.registry.get_sample_value("gamesite_messages_total") or 0
        then, earlier = self._counted
        if now - then >= REPORT_SECONDS:
            self._rate, self._counted = (total - earlier) / (now - then), (now, total)

    def _status(self) -> WorkerStatus:
        samples = [
            (family.name, sample.name, sample.labels, sample.value)
            for family in metrics.registry.collect()
            for sample in family.samples
        ]
        count, busy_addresses = len(open_sockets), dict(open_sockets.busy_addresses)
        return WorkerStatus(
            self._worker_id,
            count,
            self._rate,
            load_monitor.is_overloaded,
            busy_addresses,
            samples,
            database_status.own,
        )

    def _receive(self, status: WorkerStatus) -> None:
        self._heard[status.worker] = (monotonic(), status)
        self._apply_statuses()

    def _apply_statuses(self) -> None:
        recent = self._recent()
        self._heard = {worker: self._heard[worker] for worker in recent}
        others = [status for worker, status in recent.items() if worker != self._worker_id]
        open_sockets.busy_elsewhere = [status.busy_addresses for status in others]
        problems = (status.database_problem for status in others)
        database_status.set_elsewhere(next(filter(None, problems), None))

    def _recent(self) -> dict[str, WorkerStatus]:
        since = monotonic() - SILENT_SECONDS
        return {worker: status for worker, (at, status) in self._heard.items() if at > since}
