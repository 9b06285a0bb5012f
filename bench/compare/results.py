"""The statistics of every run, their medians, and whether they meet a target."""

import math
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import msgspec

from bench.compare.scenarios import Target
from bench.harness.stats import LOWER_BOUND, Stats, count_errors, is_limited_externally


class ScenarioResult(msgspec.Struct):
    """One scenario's runs, by server. A run that failed has empty statistics."""

    environment: str = msgspec.field(name="setting")
    runs: dict[str, list[Stats]]


class Results(msgspec.Struct):
    version: int = 2
    scenarios: dict[str, ScenarioResult] = msgspec.field(name="rows", default_factory=dict)

    @classmethod
    def read(cls, path: Path) -> "Results":
        """Ignores the results of an earlier version, whose loads were different."""
        stored = msgspec.json.decode(path.read_bytes(), type=cls) if path.exists() else cls()
        return stored if stored.version == cls().version else cls()

    def write(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(msgspec.json.format(msgspec.json.encode(self)))


@dataclass(frozen=True)
class Summary:
    median: float
    min: float
    max: float
    # The generator, a hypervisor or a rate limit slowed a run, so the server may be faster.
    is_lower_bound: bool
    # A run failed, lost or reordered messages, or closed sockets.
    has_errors: bool


def summarize(runs: list[Stats], metric: str) -> Summary:
    values = [run[metric] for run in runs if metric in run]
    is_lower_bound = any(run.get(LOWER_BOUND, is_limited_externally(run)) for run in runs)
    has_errors = not values or len(values) < len(runs) or any(map(count_errors, runs))
    values = values or [math.nan]
    return Summary(median(values), min(values), max(values), is_lower_bound, has_errors)


def evaluate(target: Target, runs: dict[str, list[Stats]]) -> str:
    """Compares medians. Beating a peer whose runs were slowed or had errors proves nothing."""
    ours = summarize(runs["gamesite"], target.metric)
    peer = summarize(runs[target.peer], target.metric) if target.peer else None
    if ours.has_errors:
        return "missed"
    threshold = target.offset + (target.factor * peer.median if peer else 0)
    if ours.median >= threshold if target.at_least else ours.median <= threshold:
        return "unproven" if peer and (peer.is_lower_bound or peer.has_errors) else "met"
    return "unproven" if ours.is_lower_bound or math.isnan(threshold) else "missed"
