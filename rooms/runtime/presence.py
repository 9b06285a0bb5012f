"""Each worker tells all of them how it is, once a second. Hearing itself proves the bus works."""

import asyncio
from contextlib import suppress
from time import monotonic

from prometheus_client.metrics_core import Metric

from rooms.runtime import metrics
from rooms.runtime.bus import Report, bus
from rooms.runtime.sockets import OpenSockets
from rooms.runtime.strain import strain

REPORT_SECONDS = 1
SOONEST_SECONDS = 0.02
SILENT_SECONDS = 3


class Presence:
    def __init__(self, worker_id: str, sockets: OpenSockets) -> None:
        self._worker_id = worker_id
        self._sockets = sockets
        self._heard: dict[str, tuple[float, Report]] = {}
        self._counted = (monotonic(), 0.0)
        self._rate = 0.0
        bus.listen(Report, self._hear)

    @property
    def bus_works(self) -> bool:
        return self._worker_id in self._recent()

    def reports(self) -> list[Report]:
        return list((self._recent() | {self._worker_id: self._report()}).values())

    def collect(self) -> list[Metric]:
        """Every worker's figures, as a Prometheus collector gives them."""
        families = {
            family.name: Metric(family.name, family.documentation, family.type)
            for family in metrics.registry.collect()
        }
        for report in self.reports():
            for family, name, labels, value in report.samples:
                if family in families:  # A worker of another release may have others.
                    families[family].add_sample(name, labels | {"worker": report.worker}, value)
        return list(families.values())

    async def keep_reporting(self) -> None:
        while True:
            self._sockets.crowd_changed.clear()
            self._measure_rate()
            await bus.send(self._report())
            self._share_crowds()
            await asyncio.sleep(SOONEST_SECONDS)
            with suppress(TimeoutError):
                async with asyncio.timeout(REPORT_SECONDS):
                    await self._sockets.crowd_changed.wait()

    def _measure_rate(self) -> None:
        now, total = monotonic(), metrics.registry.get_sample_value("gamesite_messages_total") or 0
        then, earlier = self._counted
        if now - then >= REPORT_SECONDS:
            self._rate, self._counted = (total - earlier) / (now - then), (now, total)

    def _report(self) -> Report:
        samples = [
            (family.name, sample.name, sample.labels, sample.value)
            for family in metrics.registry.collect()
            for sample in family.samples
        ]
        count, crowds = len(self._sockets), dict(self._sockets.crowds)
        return Report(self._worker_id, count, self._rate, strain.is_high, crowds, samples)

    def _hear(self, report: Report) -> None:
        self._heard[report.worker] = (monotonic(), report)
        self._share_crowds()

    def _share_crowds(self) -> None:
        recent = self._recent()
        self._heard = {worker: self._heard[worker] for worker in recent}
        self._sockets.crowds_elsewhere = [
            report.crowds for worker, report in recent.items() if worker != self._worker_id
        ]

    def _recent(self) -> dict[str, Report]:
        since = monotonic() - SILENT_SECONDS
        return {worker: report for worker, (at, report) in self._heard.items() if at > since}
