"""A room without a server, played from a script.

Each line is a message. Its first byte says who sends it, and what happens before: time passes,
or the sender drops or leaves, and comes back.
"""

import asyncio
import json
import logging
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any

from msgspec.structs import replace

from bench.harness.stage import Stage
from rooms.messages import Params
from rooms.models import Seat
from rooms.runtime.members import Client, Connection
from rooms.transport.close_codes import CloseCode, DisconnectReason
from rooms.transport.framing import Frames, payloads

MAX_LINES = 40
CUES = b"0123456789:;<=>?@ABCDEFGHIJKLMNO"
STAYING_CUES = b"0123456789:;<=>?"
PRELUDES = (0.6, 3.1, DisconnectReason.DROPPED, DisconnectReason.LEFT, 0, 0, 0.1, 0.1)


class Failures(logging.Handler):
    """A room's runner logs what a game raises, and carries on."""

    def __init__(self) -> None:
        super().__init__(logging.ERROR)
        self.errors: list[BaseException] = []

    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info[1] if record.exc_info else None
        self.errors.append(error or AssertionError(record.getMessage()))


@dataclass
class Actor:
    client: Client
    move: Callable[[Random], bytes]
    reads_json: bool = True
    # Its consumer passes nothing longer to its room.
    max_bytes: float = math.inf


def not_json(constant: str) -> None:
    raise AssertionError(f"A client was sent {constant}.")


class Socket:
    def __init__(self, actor: Actor, runner: Any) -> None:
        self.actor, self.is_open = actor, True
        self.connection = Connection(replace(actor.client), self.write, self.close)
        runner.attach(self.connection)

    def write(self, frames: Frames) -> None:
        for text in map(bytes.decode, payloads(frames)):
            if self.actor.reads_json:
                json.loads(text, parse_int=str, parse_constant=not_json)

    def close(self, code: CloseCode, params: Params) -> None:
        self.is_open = False


@dataclass
class Play:
    kind: str
    actors: Sequence[Actor]
    options: dict[str, Any] = field(default_factory=dict)
    state: str = ""
    # Lines that most examples start with, to get past what chance seldom would.
    opening: Sequence[bytes] = ()
    seats: Sequence[Seat] = ()

    def example(self, rng: Random) -> bytes:
        cues = rng.choices(rng.choice([CUES, STAYING_CUES]), k=rng.randrange(1, 20))
        moves = (self.actors[cue % 4 % len(self.actors)].move(rng) for cue in cues)
        lines = [b"%c%s" % line for line in zip(cues, moves, strict=True)]
        return b"\n".join([*self.opening[: rng.randrange(20)], *lines])

    def check(self, script: bytes) -> None:
        logger = logging.getLogger("rooms")
        logger.addHandler(failures := Failures())
        try:
            with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
                runner.run(self.perform(script))
        finally:
            logger.removeHandler(failures)
        if failures.errors:
            raise failures.errors[0]

    def open_stage(self, state: str, seats: Sequence[Seat]) -> Stage:
        stage = Stage(self.kind, state, seats, options=self.options, owner_id=1)
        getattr(stage.room, "rng", Random()).seed(1)
        return stage

    async def perform(self, script: bytes) -> None:
        stage = self.open_stage(self.state, self.seats)
        sockets = [Socket(actor, stage.runner) for actor in self.actors]
        # The socket layer lets only UTF-8 through.
        lines = script.decode(errors="ignore").encode().split(b"\n")
        for line in [line for line in lines if line and line[0] < 128][:MAX_LINES]:
            who, prelude = line[0] % 4 % len(sockets), PRELUDES[line[0] // 4 % len(PRELUDES)]
            if not isinstance(prelude, DisconnectReason):
                stage.clock.advance(prelude)
            if isinstance(prelude, DisconnectReason) or not sockets[who].is_open:
                reason = (
                    prelude if isinstance(prelude, DisconnectReason) else DisconnectReason.SERVER
                )
                stage.runner.detach(sockets[who].connection, reason)
                if stage.runner.stopping:
                    break
                sockets[who] = Socket(self.actors[who], stage.runner)
            if len(line[1:]) <= self.actors[who].max_bytes:
                stage.runner.deliver(sockets[who].connection, line[1:])
            await commit_all(stage)
        state, seats = stage.saved()
        await stop(stage)
        if state:
            await stop(self.open_stage(state, seats))


async def commit_all(stage: Any) -> None:
    await asyncio.sleep(0)
    while stage.writer.waiting:
        stage.writer.waiting.pop(0).set_result(None)
        await asyncio.sleep(0)
        await asyncio.sleep(0)


async def stop(stage: Any) -> None:
    stage.runner.stop(CloseCode.COME_BACK, {})
    while not stage.runner.stopping.done():
        await commit_all(stage)
    if stage.clock.alarms:
        raise AssertionError("A timer outlived its room.")
