"""Gamesite beside Colyseus, Socket.IO and the Channels tutorial, judged against its targets."""

import math
import sys
import traceback
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path
from time import perf_counter

from platformdirs import user_cache_path

from bench.compare import report
from bench.compare.results import Measured, Results, summarize
from bench.compare.rows import ROWS
from bench.compare.setting import describe_setting
from bench.harness.figures import Figures
from bench.loads.capacity import MOST

PAGE = Path(__file__).parents[2] / "docs" / "performance.md"

# Runs a load, given its command line.
RunLoad = Callable[[list[str]], Figures]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--only",
        nargs="*",
        choices=list(ROWS),
        default=list(ROWS),
        help="the rows to measure; with none, reports what is stored",
    )
    parser.add_argument("--repeats", type=int, default=3, choices=range(1, 100), metavar="N")
    parser.add_argument("--write", action="store_true", help=f"put the results in {PAGE.name}")
    parser.add_argument(
        "--results",
        type=Path,
        default=user_cache_path("gamesite") / "bench.json",
        help="keeps each row's latest runs (default: %(default)s)",
    )


def compare(options: Namespace, run_load: RunLoad) -> None:
    results, setting = Results.read(options.results), describe_setting()
    for name in ROWS:
        if name in options.only:
            runs = measure_row(name, options.repeats, results, run_load)
            results.rows[name] = Measured(setting, runs)
            results.write(options.results)
    print(report.markdown(results))
    if options.write:
        PAGE.write_text(report.with_results(PAGE.read_text("utf-8"), results), "utf-8")
        if capacity := results.rows.get("capacity"):
            PAGE.with_name(report.CHART).write_text(report.chart(capacity), "utf-8")


def measure_row(
    name: str, repeats: int, results: Results, run_load: RunLoad
) -> dict[str, list[Figures]]:
    loads = dict(ROWS[name].loads)
    if name == "quiz":
        loads["gamesite"] += f" --deliveries {known_capacity(results) / 2:.0f}"
    runs: dict[str, list[Figures]] = {server: [] for server in loads}
    for repeat in range(repeats):
        # There and back, so that a machine that drifts favours nobody.
        for server in reversed(loads) if repeat % 2 else loads:
            arguments = [*loads[server].split(), "--server", server]
            if runs[server] and MOST in runs[server][-1]:
                arguments += ["--near", str(runs[server][-1][MOST])]
            runs[server].append(attempt(arguments, run_load))
    return runs


def known_capacity(results: Results) -> float:
    runs = results.rows["capacity"].runs["gamesite"] if "capacity" in results.rows else []
    if math.isnan(most := summarize(runs, MOST).median):
        sys.exit("The quiz runs beside half of the relay's most. Measure the row `capacity` first.")
    return most


def attempt(arguments: list[str], run_load: RunLoad) -> Figures:
    """A run that breaks off is a result too, and the others go on."""
    print("python -m bench", *arguments, file=sys.stderr)
    began = perf_counter()
    try:
        figures = run_load(arguments)
    except Exception:
        traceback.print_exc()
        return {}
    print(f"  took {perf_counter() - began:.0f} s", file=sys.stderr)
    # JSON has no infinity, and a figure that could not be taken counts as a fault.
    return {label: value for label, value in figures.items() if math.isfinite(value)}
