"""The figures of every run, their medians, and whether they meet a target."""

import math
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import msgspec

from bench.compare.rows import Target
from bench.harness.figures import LOWER_BOUND, Figures, count_faults, held_back


class Measured(msgspec.Struct):
    """One row's runs, by server. A run that broke off has no figures."""

    setting: str
    runs: dict[str, list[Figures]]


class Results(msgspec.Struct):
    version: int = 1
    rows: dict[str, Measured] = {}

    @classmethod
    def read(cls, path: Path) -> "Results":
        return msgspec.json.decode(path.read_bytes(), type=cls) if path.exists() else cls()

    def write(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(msgspec.json.format(msgspec.json.encode(self)))


@dataclass(frozen=True)
class Summary:
    median: float
    least: float
    most: float
    # The generator, a hypervisor or a limit held a run back, so the server may be better than this.
    understated: bool
    # A run broke off, or lost or disordered something.
    faulty: bool


def summarize(runs: list[Figures], figure: str) -> Summary:
    values = [run[figure] for run in runs if figure in run]
    understated = any(run.get(LOWER_BOUND, held_back(run)) for run in runs)
    faulty = not values or len(values) < len(runs) or any(map(count_faults, runs))
    values = values or [math.nan]
    return Summary(median(values), min(values), max(values), understated, faulty)


def judge(target: Target, runs: dict[str, list[Figures]]) -> str:
    """By medians. A peer that was not at its best proves nothing in our favour."""
    ours = summarize(runs["gamesite"], target.figure)
    peer = summarize(runs[target.peer], target.figure) if target.peer else None
    if ours.faulty:
        return "missed"
    bar = target.plus + (target.times * peer.median if peer else 0)
    if ours.median >= bar if target.at_least else ours.median <= bar:
        return "unproven" if peer and (peer.understated or peer.faulty) else "met"
    return "unproven" if ours.understated or math.isnan(bar) else "missed"
