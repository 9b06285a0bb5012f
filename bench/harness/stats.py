"""The statistics that a load reports."""

import math
import time
from collections.abc import Iterable

import psutil

# Each label names its unit.
Stats = dict[str, float]

# 1 if the server may be faster than the result shows.
LOWER_BOUND = "is a lower bound"
# A value above 0 makes the command fail.
FAILED = "failed checks"
ERROR_LABELS = ("lost", "out of order", "players whose events differ", "sockets closed")
SATURATED_LAG_MS = 25
CPU_STEAL = "stolen by the hypervisor, % of a core"
MAX_STEAL_PERCENT = 5


def count_errors(stats: Stats) -> float:
    return sum(stats.get(label, 0) for label in ERROR_LABELS)


def generator_saturated(stats: Stats) -> bool:
    """Whether the load generator fell behind its schedule.

    Its CPU use says nothing: a busier generator reads and writes more per call. It reads all
    that has arrived between two sends, so one that cannot keep up with reading sends late too.
    """
    return stats.get("generator lag p99, ms", 0) >= SATURATED_LAG_MS


def is_limited_externally(stats: Stats) -> bool:
    """Whether the load generator or the hypervisor may have limited the result."""
    return generator_saturated(stats) or stats.get(CPU_STEAL, 0) >= MAX_STEAL_PERCENT


def steal_seconds() -> float:
    return float(getattr(psutil.cpu_times(), "steal", 0))


def percentiles(label: str, seconds: Iterable[float]) -> Stats:
    ordered = sorted(seconds) or [math.nan]
    return {
        f"{label} {name}, ms": 1000 * ordered[math.ceil(quantile * len(ordered)) - 1]
        for name, quantile in (("p50", 0.5), ("p99", 0.99), ("max", 1))
    }


class UsageMeter:
    """CPU and memory use of a server and of the load generator, since the meter was created."""

    def __init__(self, *server_pids: int) -> None:
        servers = [psutil.Process(pid) for pid in server_pids]
        self.processes = [each for top in servers for each in (top, *top.children(recursive=True))]
        self.started = time.perf_counter()
        self.generator_before = time.process_time()
        self.steal_before = steal_seconds()
        self.server_before = self.server_seconds()

    def server_seconds(self) -> float:
        times = (process.cpu_times() for process in self.processes)
        return sum(each.user + each.system for each in times)

    def read(self, deliveries: int) -> Stats:
        elapsed = time.perf_counter() - self.started
        server = self.server_seconds() - self.server_before
        generator = time.process_time() - self.generator_before
        return {
            "deliveries a second": round(deliveries / elapsed),
            "server CPU a delivery, us": 1e6 * server / deliveries if deliveries else math.nan,
            "server CPU, % of a core": 100 * server / elapsed,
            "server memory, MB": sum(each.memory_info().rss for each in self.processes) / 1e6,
            "generator CPU, % of a core": 100 * generator / elapsed,
            CPU_STEAL: 100 * (steal_seconds() - self.steal_before) / elapsed,
        }
