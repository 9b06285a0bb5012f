"""A room without a server, played from a script.

Each line is a message. Its first byte says who sends it, and what happens before: time passes,
or the sender drops or leaves, and comes back.
"""

import asyncio
import json
import logging
import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random
from typing import Any

from rooms.refusals import RefusalError
from rooms.runtime.closing import Close
from rooms.runtime.frames import Frames, payloads
from rooms.runtime.members import Connection, Parting, Visitor
from tests.support import stage as stages

MOST_LINES = 40
CUES = b"0123456789:;<=>?@ABCDEFGHIJKLMNO"
STAYING_CUES = b"0123456789:;<=>?"
PRELUDES = (0.6, 3.1, Parting.DROPPED, Parting.LEFT, 0, 0, 0.1, 0.1)


class Failures(logging.Handler):
    """A room's keeper logs what a game raises, and carries on."""

    def __init__(self) -> None:
        super().__init__(logging.ERROR)
        self.errors: list[BaseException] = []

    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info[1] if record.exc_info else None
        self.errors.append(error or AssertionError(record.getMessage()))


@dataclass
class Actor:
    visitor: Visitor
    decode: Callable[[bytes], object]
    move: Callable[[Random], bytes]
    reads_json: bool = True
    # Its consumer passes nothing longer to `decode`.
    most_bytes: float = math.inf


def not_json(constant: str) -> None:
    raise AssertionError(f"A client was sent {constant}.")


class Socket:
    def __init__(self, actor: Actor, keeper: Any) -> None:
        self.actor, self.is_open = actor, True
        self.connection = Connection(actor.visitor, self.write, self.shut)
        keeper.attach(self.connection)

    def write(self, frames: Frames) -> None:
        for text in map(bytes.decode, payloads(frames)):
            if self.actor.reads_json:
                json.loads(text, parse_int=str, parse_constant=not_json)

    def shut(self, code: Close, message: str) -> None:
        self.is_open = False


@dataclass
class Play:
    kind: str
    actors: Sequence[Actor]
    options: dict[str, Any] = field(default_factory=dict)
    state: str = ""
    # Lines that most examples start with, to get past what chance seldom would.
    opening: Sequence[bytes] = ()
    # Reads what the room has saved. By default a new room does.
    reload: Callable[[str], object] | None = None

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

    def open_stage(self, state: str) -> Any:
        stage = stages.Stage(self.kind, state, options=self.options, owner_id=1)  # type: ignore[no-untyped-call]
        getattr(stage.room, "rng", Random()).seed(1)
        return stage

    async def perform(self, script: bytes) -> None:
        stage = self.open_stage(self.state)
        sockets = [Socket(actor, stage.keeper) for actor in self.actors]
        # The socket layer lets only UTF-8 through.
        lines = script.decode(errors="ignore").encode().split(b"\n")
        for line in [line for line in lines if line and line[0] < 128][:MOST_LINES]:
            who, prelude = line[0] % 4 % len(sockets), PRELUDES[line[0] // 4 % len(PRELUDES)]
            if not isinstance(prelude, Parting):
                stage.clock.advance(prelude)
            if isinstance(prelude, Parting) or not sockets[who].is_open:
                parting = prelude if isinstance(prelude, Parting) else Parting.SENT_AWAY
                stage.keeper.detach(sockets[who].connection, parting)
                if stage.keeper.leaving:
                    break
                sockets[who] = Socket(self.actors[who], stage.keeper)
            actor, text = self.actors[who], line[1:]
            with suppress(RefusalError):
                if len(text) <= actor.most_bytes and (message := actor.decode(text)) is not None:
                    stage.keeper.deliver(sockets[who].connection, message)
            await commit_all(stage)
        saved = stage.room.dump()
        await strike(stage)
        if self.reload:
            self.reload(saved)
        elif saved:
            await strike(self.open_stage(saved))


async def commit_all(stage: Any) -> None:
    await asyncio.sleep(0)
    while stage.writer.waiting:
        stage.writer.waiting.pop(0).set_result(None)
        await asyncio.sleep(0)
        await asyncio.sleep(0)


async def strike(stage: Any) -> None:
    stage.keeper.stop(Close.COME_BACK)
    while not stage.keeper.leaving.done():
        await commit_all(stage)
    if stage.clock.alarms:
        raise AssertionError("A timer outlived its room.")
