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
from simplecity.rules.grid import MAX_SIDE, MIN_SIDE
from simplecity.session import Session

NUMBERINGS = {"document": protocol.DOCUMENT, "roads-first": protocol.ROADS_FIRST}
MAX_SPEED = 100_000


def side(text: str) -> int:
    if not MIN_SIDE <= int(text) <= MAX_SIDE:
        raise ArgumentTypeError(f"a side goes from {MIN_SIDE} to {MAX_SIDE}")
    return int(text)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--size",
        type=side,
        default=MIN_SIDE,
        metavar=f"{MIN_SIDE}..{MAX_SIDE}",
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
    session = Session(size, seed, NUMBERINGS[zones], MAX_SPEED)
    with suppress(KeyboardInterrupt):
        Console(session, sys.stdout.buffer).serve(sys.stdin.buffer)


class Console:
    """The caller's thread answers lines, and a second thread ticks. One lock guards both."""

    def __init__(self, session: Session, output: BinaryIO) -> None:
        self._session, self._output = session, output
        self._condition = Condition()
        self._finished = False

    def serve(self, source: BinaryIO) -> None:
        ticker = Thread(target=self._tick_loop)
        ticker.start()
        try:
            for request in filter(None, map(protocol.read_request, lines(source))):
                self._answer(request)
                if self._finished:
                    break
        finally:
            with self._condition:
                self._finished = True
                self._condition.notify()
            ticker.join()

    def _answer(self, request: protocol.Request) -> None:
        with self._condition:
            outcome = self._session.answer(request)
            if outcome.reply:
                self._write(f"{request.uuid} {outcome.reply}")
            self._finished = outcome.shuts_down
            self._condition.notify()

    def _tick_loop(self) -> None:
        session, due = self._session, 0.0
        timing = None
        with self._condition:
            while not self._finished:
                interval, now = session.interval, monotonic()
                if interval and timing != (session.city, interval):
                    due = now + interval
                elif interval and now >= due:
                    session.tick()
                    self._write(session.tick_line())
                    # Keep the rate, but always leave time for input.
                    due = max(due + interval, monotonic() + interval / 2)
                timing = (session.city, interval)
                self._condition.wait(due - monotonic() if interval else None)

    def _write(self, line: str) -> None:
        self._output.write(f"{line}\n".encode())
        self._output.flush()


def lines(source: BinaryIO) -> Iterator[bytes]:
    """A line that is too long is cut to one byte over the limit."""
    while line := source.readline(protocol.MAX_LINE_BYTES + 1):
        yield line
        while line and not line.endswith(b"\n"):
            line = source.readline(1 << 16)
