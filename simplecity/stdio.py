"""Runs one city on standard input and output. It needs no server or database."""

import secrets
import signal
import sys
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterator
from contextlib import suppress
from threading import Condition, Thread
from time import monotonic
from typing import BinaryIO

from simplecity import protocol
from simplecity.rules.grid import LARGEST_SIDE, SMALLEST_SIDE
from simplecity.session import Session

NUMBERINGS = {"document": protocol.DOCUMENT, "roads-first": protocol.ROADS_FIRST}
FASTEST = 100_000


def side(text: str) -> int:
    if not SMALLEST_SIDE <= int(text) <= LARGEST_SIDE:
        raise ArgumentTypeError(f"a side goes from {SMALLEST_SIDE} to {LARGEST_SIDE}")
    return int(text)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--size",
        type=side,
        default=SMALLEST_SIDE,
        metavar=f"{SMALLEST_SIDE}..{LARGEST_SIDE}",
        help="tiles along a side of the map (default: %(default)s)",
    )
    parser.add_argument("--seed", type=int, help="makes the city repeatable (default: random)")
    parser.add_argument(
        "--zones",
        choices=NUMBERINGS,
        default="document",
        help="roads-first numbers the zones as the original's last client does",
    )


def main(arguments: list[str]) -> None:
    parser = ArgumentParser(prog="gamesite simplecity", description=__doc__)
    add_arguments(parser)
    options = parser.parse_args(arguments)
    play(options.size, options.seed, options.zones)


def play(size: int, seed: int | None, zones: str) -> None:
    if sys.platform != "win32":
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # End quietly when the reader has gone.
    seed = secrets.randbits(48) if seed is None else seed
    session = Session(size, seed, NUMBERINGS[zones], FASTEST)
    with suppress(KeyboardInterrupt):
        Console(session, sys.stdout.buffer).serve(sys.stdin.buffer)


class Console:
    """The caller's thread answers lines, and another ticks. They take turns."""

    def __init__(self, session: Session, output: BinaryIO) -> None:
        self._session, self._output = session, output
        self._turn = Condition()
        self._finished = False

    def serve(self, source: BinaryIO) -> None:
        ticker = Thread(target=self._keep_time)
        ticker.start()
        try:
            for request in filter(None, map(protocol.read_request, lines(source))):
                self._answer(request)
                if self._finished:
                    break
        finally:
            with self._turn:
                self._finished = True
                self._turn.notify()
            ticker.join()

    def _answer(self, request: protocol.Request) -> None:
        with self._turn:
            outcome = self._session.answer(request)
            if outcome.reply:
                self._write(f"{request.uuid} {outcome.reply}")
            self._finished = outcome.shuts_down
            self._turn.notify()

    def _keep_time(self) -> None:
        session, due = self._session, 0.0
        pace = None
        with self._turn:
            while not self._finished:
                interval, now = session.interval, monotonic()
                if interval and pace != (session.city, interval):
                    due = now + interval
                elif interval and now >= due:
                    session.tick()
                    self._write(session.tick_line())
                    # Keep the beat, but always leave input its turn.
                    due = max(due + interval, monotonic() + interval / 2)
                pace = (session.city, interval)
                self._turn.wait(due - monotonic() if interval else None)

    def _write(self, line: str) -> None:
        self._output.write(f"{line}\n".encode())
        self._output.flush()


def lines(source: BinaryIO) -> Iterator[bytes]:
    """Of a line that is too long, only enough to tell so."""
    while line := source.readline(protocol.LONGEST_LINE + 1):
        yield line
        while line and not line.endswith(b"\n"):
            line = source.readline(1 << 16)
