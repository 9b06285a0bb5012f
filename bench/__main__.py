"""Runs one load and prints its figures, or compares Gamesite with other servers."""

import json
import sys
from argparse import ArgumentParser, Namespace
from types import ModuleType

import uvloop

from bench.compare import runner
from bench.harness.figures import FAILED, Figures
from bench.loads import (
    busy_quiz,
    busy_room,
    buzzar,
    capacity,
    chaos,
    fairness,
    idle,
    nightwatch,
    overload,
    pages,
    relay,
    simplecity,
    snake,
    soak,
)

# A load is a module with `add_arguments(parser)` and `async run(options) -> Figures`.
LOADS: dict[str, ModuleType] = {
    "relay": relay,
    "capacity": capacity,
    "snake": snake,
    "idle": idle,
    "busy-quiz": busy_quiz,
    "busy-room": busy_room,
    "overload": overload,
    "buzzar": buzzar,
    "fairness": fairness,
    "nightwatch": nightwatch,
    "simplecity": simplecity,
    "pages": pages,
    "chaos": chaos,
    "soak": soak,
}


def make_parser() -> ArgumentParser:
    parser = ArgumentParser(prog="python -m bench", description=__doc__)
    loads = parser.add_subparsers(dest="load", required=True)
    runner.add_arguments(loads.add_parser("compare", help=runner.__doc__))
    for name, load in LOADS.items():
        own = loads.add_parser(name, help=load.__doc__, description=load.__doc__)
        own.add_argument("--json", action="store_true", help="print one line of JSON")
        load.add_arguments(own)
    return parser


def table(name: str, figures: Figures) -> str:
    width = max(map(len, figures))
    rows = (f"  {label:{width}}  {round(value, 2):>12,}" for label, value in figures.items())
    return "\n".join([name, *rows])


def run_load(options: Namespace) -> Figures:
    figures: Figures = uvloop.run(LOADS[options.load].run(options))
    return figures


def main() -> None:
    parser = make_parser()
    options = parser.parse_args()
    if options.load == "compare":
        runner.compare(options, lambda arguments: run_load(parser.parse_args(arguments)))
        return
    figures = run_load(options)
    print(json.dumps(figures) if options.json else table(options.load, figures))
    if figures.get("violations") or figures.get(FAILED):
        sys.exit(1)


if __name__ == "__main__":
    main()
