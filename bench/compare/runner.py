"""Compares Gamesite with Bun, Colyseus, Socket.IO and the Channels tutorial."""

import math
import sys
import traceback
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path
from time import perf_counter

from platformdirs import user_cache_path

from bench.compare import report
from bench.compare.environment import describe_environment
from bench.compare.results import Results, ScenarioResult, summarize
from bench.compare.scenarios import MAIN_SERVERS, SCENARIOS
from bench.harness.stats import Stats
from bench.loads.capacity import MAX_THROUGHPUT

DOCS_PAGE = Path(__file__).parents[2] / "docs" / "performance.md"

# Runs a load, given its command line.
RunLoad = Callable[[list[str]], Stats]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--only",
        nargs="*",
        choices=list(SCENARIOS),
        default=list(SCENARIOS),
        help="the scenarios to measure; with none, reports the stored results",
    )
    parser.add_argument(
        "--repeats",
        type=int,
        choices=range(1, 100),
        metavar="N",
        help="default: 1 or 3, by scenario",
    )
    parser.add_argument("--write", action="store_true", help=f"put the results in {DOCS_PAGE.name}")
    parser.add_argument(
        "--results",
        type=Path,
        default=user_cache_path("gamesite") / "bench.json",
        help="keeps each scenario's latest runs (default: %(default)s)",
    )


def compare(options: Namespace, run_load: RunLoad) -> None:
    results, environment = Results.read(options.results), describe_environment()
    for name in SCENARIOS:
        if name in options.only:
            runs = run_scenario(name, options.repeats or SCENARIOS[name].repeats, results, run_load)
            results.scenarios[name] = ScenarioResult(environment, runs)
            results.write(options.results)
    print(report.markdown(results))
    if options.write:
        DOCS_PAGE.write_text(report.with_results(DOCS_PAGE.read_text("utf-8"), results), "utf-8")
        if capacity := results.scenarios.get("capacity"):
            DOCS_PAGE.with_name(report.CHART).write_text(report.chart(capacity), "utf-8")


def run_scenario(
    name: str, repeats: int, results: Results, run_load: RunLoad
) -> dict[str, list[Stats]]:
    loads = dict(SCENARIOS[name].loads)
    if name == "quiz":
        loads["gamesite"] += f" --deliveries {known_capacity(results) / 2:.0f}"
    runs: dict[str, list[Stats]] = {server: [] for server in loads}
    for repeat in range(repeats):
        # Alternate the order, so that a drift in the machine's speed favours no server.
        for server in reversed(loads) if repeat % 2 else loads:
            if repeat and server not in MAIN_SERVERS:
                continue
            arguments = load_arguments(loads[server], server)
            if runs[server] and MAX_THROUGHPUT in runs[server][-1]:
                arguments += ["--near", str(runs[server][-1][MAX_THROUGHPUT])]
            runs[server].append(try_load(arguments, run_load))
    return runs


def load_arguments(load: str, server: str) -> list[str]:
    """A load that only runs on Gamesite need not have the option `--server`."""
    return load.split() + ([] if server == "gamesite" else ["--server", server])


def known_capacity(results: Results) -> float:
    runs = results.scenarios["capacity"].runs["gamesite"] if "capacity" in results.scenarios else []
    if math.isnan(capacity := summarize(runs, MAX_THROUGHPUT).median):
        sys.exit("The `quiz` scenario runs the relay at half capacity. Measure `capacity` first.")
    return capacity


def try_load(arguments: list[str], run_load: RunLoad) -> Stats:
    """A run that raises gives empty statistics, and the comparison continues."""
    print("python -m bench", *arguments, file=sys.stderr)
    started = perf_counter()
    try:
        stats = run_load(arguments)
    except Exception:
        traceback.print_exc()
        return {}
    print(f"  took {perf_counter() - started:.0f} s", file=sys.stderr)
    # JSON has no NaN or infinity. A missing metric counts as an error.
    return {label: value for label, value in stats.items() if math.isfinite(value)}
