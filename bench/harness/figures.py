"""What a load reports."""

import math
import time
from collections.abc import Iterable

import psutil

# Each label names its unit.
Figures = dict[str, float]

# 1 when the server could do more than the figures say.
LOWER_BOUND = "is a lower bound"
# Above 0, it makes the command fail.
FAILED = "failed checks"
FAULTS = ("lost", "out of order", "players whose events differ", "sockets closed")
SATURATED_PERCENT = 90
SATURATED_LAG_MS = 25
FULL_SERVER_PERCENT = 95
STOLEN = "stolen by the hypervisor, % of a core"
DISTURBING_PERCENT = 5


def count_faults(figures: Figures) -> float:
    return sum(figures.get(label, 0) for label in FAULTS)


def generator_saturated(figures: Figures) -> bool:
    """Whether it ran out of time, through its own work or another program's.

    It reads more at a time as it gets busier, so a full core alone holds back no server that
    is full too. Sending late does.
    """
    is_busy = figures.get("generator CPU, % of a core", 0) >= SATURATED_PERCENT
    server_is_full = figures.get("server CPU, % of a core", 0) >= FULL_SERVER_PERCENT
    is_late = figures.get("generator lag p99, ms", 0) >= SATURATED_LAG_MS
    return is_late or (is_busy and not server_is_full)


def held_back(figures: Figures) -> bool:
    """Whether something other than the server may have set the result."""
    return generator_saturated(figures) or figures.get(STOLEN, 0) >= DISTURBING_PERCENT


def stolen_seconds() -> float:
    return float(getattr(psutil.cpu_times(), "steal", 0))


def percentiles(label: str, seconds: Iterable[float]) -> Figures:
    ordered = sorted(seconds) or [math.nan]
    return {
        f"{label} {name}, ms": 1000 * ordered[math.ceil(share * len(ordered)) - 1]
        for name, share in (("p50", 0.5), ("p99", 0.99), ("max", 1))
    }


class Meter:
    """What a server and this generator have used since the meter was made."""

    def __init__(self, *server_pids: int) -> None:
        servers = [psutil.Process(pid) for pid in server_pids]
        self.processes = [each for top in servers for each in (top, *top.children(recursive=True))]
        self.began = time.perf_counter()
        self.generator_before = time.process_time()
        self.stolen_before = stolen_seconds()
        self.server_before = self.server_seconds()

    def server_seconds(self) -> float:
        times = (process.cpu_times() for process in self.processes)
        return sum(each.user + each.system for each in times)

    def read(self, deliveries: int) -> Figures:
        elapsed = time.perf_counter() - self.began
        server = self.server_seconds() - self.server_before
        generator = time.process_time() - self.generator_before
        return {
            "deliveries a second": round(deliveries / elapsed),
            "server CPU a delivery, us": 1e6 * server / deliveries if deliveries else math.nan,
            "server CPU, % of a core": 100 * server / elapsed,
            "server memory, MB": sum(each.memory_info().rss for each in self.processes) / 1e6,
            "generator CPU, % of a core": 100 * generator / elapsed,
            STOLEN: 100 * (stolen_seconds() - self.stolen_before) / elapsed,
        }
