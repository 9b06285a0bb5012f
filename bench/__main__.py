"""Runs one load and prints its statistics, or compares Gamesite with other servers."""

import json
import sys
from argparse import ArgumentParser, Namespace
from types import ModuleType

import uvloop

from bench.compare import runner
from bench.harness.stats import FAILED, Stats
from bench.loads import (
    busy_quiz,
    busy_room,
    buzzar,
    capacity,
    chaos,
    crowd,
    fairness,
    idle,
    isolation,
    join,
    library,
    nightwatch,
    overload,
    pack,
    pages,
    relay,
    sheets,
    simplecity,
    snake,
    soak,
)

# A load is a module with `add_arguments(parser)` and `async run(options) -> Stats`.
LOADS: dict[str, ModuleType] = {
    "relay": relay,
    "capacity": capacity,
    "library": library,
    "snake": snake,
    "idle": idle,
    "busy-quiz": busy_quiz,
    "busy-room": busy_room,
    "overload": overload,
    "isolation": isolation,
    "buzzar": buzzar,
    "pack": pack,
    "sheets": sheets,
    "fairness": fairness,
    "nightwatch": nightwatch,
    "simplecity": simplecity,
    "pages": pages,
    "join": join,
    "crowd": crowd,
    "chaos": chaos,
    "soak": soak,
}


def make_parser() -> ArgumentParser:
    parser = ArgumentParser(prog="python -m bench", description=__doc__)
    loads = parser.add_subparsers(dest="load", required=True)
    runner.add_arguments(loads.add_parser("compare", help=runner.__doc__))
    for name, load in LOADS.items():
        subparser = loads.add_parser(name, help=load.__doc__, description=load.__doc__)
        subparser.add_argument("--json", action="store_true", help="print one line of JSON")
        load.add_arguments(subparser)
    return parser


def format_stats(name: str, stats: Stats) -> str:
    width = max(map(len, stats))
    rows = (f"  {label:{width}}  {round(value, 2):>12,}" for label, value in stats.items())
    return "\n".join([name, *rows])


def run_load(options: Namespace) -> Stats:
    stats: Stats = uvloop.run(LOADS[options.load].run(options))
    return stats


def main() -> None:
    parser = make_parser()
    options = parser.parse_args()
    if options.load == "compare":
        runner.compare(options, lambda arguments: run_load(parser.parse_args(arguments)))
        return
    stats = run_load(options)
    print(json.dumps(stats) if options.json else format_stats(options.load, stats))
    if stats.get("violations") or stats.get(FAILED):
        sys.exit(1)


if __name__ == "__main__":
    main()
