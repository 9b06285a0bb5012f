"""Fuzzes one target with atheris. An unexpected exception stops the run and saves the input."""

import os
import sys
from argparse import ArgumentParser
from functools import partial
from importlib import import_module
from pathlib import Path
from random import Random
from subprocess import call
from tempfile import TemporaryDirectory

import atheris
import django

from bench.fuzz.mutation import mutate
from bench.harness.servers import gamesite_environment

INSTRUMENTED_PACKAGES = [
    "rooms",
    "snake",
    "buzzar",
    "simplecity",
    "nightwatch",
    "sketch",
    "gamesite",
]
SEED_INPUTS = 40
MAX_INPUT_BYTES = 16_000
TIMEOUT_SECONDS = 20


def make_parser() -> ArgumentParser:
    parser = ArgumentParser(prog="python -m bench.fuzz", description=__doc__)
    parser.add_argument("target", help="a wrong name lists them")
    parser.add_argument("--seconds", type=int, default=120)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--replay", type=Path, help="a saved finding, to run alone")
    return parser


def fuzz(corpus: Path) -> None:
    parser = make_parser()
    options = parser.parse_args()
    with atheris.instrument_imports(include=INSTRUMENTED_PACKAGES):
        django.setup()
        from bench.fuzz.targets import TARGETS

        # The product imports these only when it meets their format, too late to be instrumented.
        for name in ("text", "xlsx", "xls", "ods"):
            import_module(f"buzzar.sheets.formats.{name}")
    if options.target not in TARGETS:
        parser.error(f"The targets are {', '.join(TARGETS)}.")
    target, rng = TARGETS[options.target], Random(options.seed)
    if options.replay:
        target.check(options.replay.read_bytes())
        return
    corpus.mkdir()
    for number in range(SEED_INPUTS):
        (corpus / str(number)).write_bytes(target.example(rng))
    flags = {
        "max_total_time": options.seconds,
        "max_len": MAX_INPUT_BYTES,
        "timeout": TIMEOUT_SECONDS,
        "seed": options.seed,
        "artifact_prefix": f"fuzz-{options.target}-",
    }
    arguments = [sys.argv[0], str(corpus), *(f"-{name}={value}" for name, value in flags.items())]
    # Fuzz() replaces Mutate, so it must be looked up late.
    mutator = partial(
        mutate, target.example, lambda data, max_bytes: atheris.Mutate(data, max_bytes)
    )
    atheris.Setup(arguments, target.check, custom_mutator=mutator)
    atheris.Fuzz()


def main() -> None:
    """libFuzzer exits without cleaning up, so it runs in a child process."""
    if corpus := os.environ.get("FUZZ_CORPUS"):
        fuzz(Path(corpus))
        return
    with TemporaryDirectory(prefix="gamesite-fuzz-") as data:
        env = {"DJANGO_SETTINGS_MODULE": "gamesite.settings", "FUZZ_CORPUS": f"{data}/corpus"}
        command = [sys.executable, "-m", "bench.fuzz", *sys.argv[1:]]
        sys.exit(call(command, env=gamesite_environment(data) | env))


if __name__ == "__main__":
    main()
