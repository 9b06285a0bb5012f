"""Runs a load and prints its figures. With no load named, runs the quick ones."""

import json
from argparse import ArgumentParser
from types import ModuleType

import uvloop

from bench import buzzar, buzzar_fairness, pages, relay, simplecity, snake
from bench.figures import Figures

# A load is a module with `add_arguments(parser)` and `async run(options) -> Figures`.
LOADS: dict[str, ModuleType] = {
    "relay": relay,
    "snake": snake,
    "buzzar": buzzar,
    "fairness": buzzar_fairness,
    "simplecity": simplecity,
    "pages": pages,
}
QUICK = ["relay", "snake"]


def make_parser() -> ArgumentParser:
    parser = ArgumentParser(prog="python -m bench", description=__doc__)
    loads = parser.add_subparsers(dest="load")
    for name, load in LOADS.items():
        own = loads.add_parser(name, help=load.__doc__, description=load.__doc__)
        own.add_argument("--json", action="store_true", help="print one line of JSON")
        load.add_arguments(own)
    return parser


def table(name: str, figures: Figures) -> str:
    width = max(map(len, figures))
    rows = (f"  {label:{width}}  {round(value, 2):>12,}" for label, value in figures.items())
    return "\n".join([name, *rows])


def main() -> None:
    parser = make_parser()
    chosen = parser.parse_args()
    for options in [chosen] if chosen.load else [parser.parse_args([name]) for name in QUICK]:
        figures = uvloop.run(LOADS[options.load].run(options))
        print(json.dumps(figures) if options.json else table(options.load, figures), flush=True)


if __name__ == "__main__":
    main()
