"""Runs a room without a server, driven by a script.

Each line is a control byte and a message. The control byte selects the sender, and what happens
first: time passes, or the sender disconnects and reconnects.
"""

import asyncio
import json
import logging
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any

from msgspec.structs import replace

from bench.harness.messages import MessageFactory, from_page
from bench.harness.stage import Stage
from rooms.messages import Params
from rooms.models import Seat
from rooms.runtime.members import Client, Connection
from rooms.transport.close_codes import CloseCode, DisconnectReason
from rooms.transport.framing import Frames, payloads

MAX_LINES = 40
CONTROL_BYTES = b"0123456789:;<=>?@ABCDEFGHIJKLMNO"
# The subset that never disconnects.
CONNECTED_CONTROL_BYTES = b"0123456789:;<=>?"
# What precedes a message: a wait in seconds, or a disconnect and reconnect.
ACTIONS = (0.6, 3.1, DisconnectReason.DROPPED, DisconnectReason.LEFT, 0, 0, 0.1, 0.1)


class ErrorCollector(logging.Handler):
    """Collects logged errors, since a room's runner catches and logs a game's exceptions."""

    def __init__(self) -> None:
        super().__init__(logging.ERROR)
        self.errors: list[BaseException] = []

    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info[1] if record.exc_info else None
        self.errors.append(error or AssertionError(record.getMessage()))


@dataclass
class FuzzClient:
    identity: Client
    make_message: MessageFactory
    reads_json: bool = True
    # The consumer would not pass a longer message to the room.
    max_bytes: float = math.inf

    def example(self, rng: Random) -> bytes:
        return (from_page(self.make_message) if self.identity.is_page else self.make_message)(rng)


def reject_constant(constant: str) -> None:
    raise AssertionError(f"A client was sent {constant}.")


class FuzzSocket:
    def __init__(self, client: FuzzClient, runner: Any) -> None:
        self.client, self.is_open = client, True
        self.connection = Connection(replace(client.identity), self.write, self.close)
        runner.attach(self.connection)

    def write(self, frames: Frames) -> None:
        for text in map(bytes.decode, payloads(frames)):
            if self.client.reads_json:
                json.loads(text, parse_int=str, parse_constant=reject_constant)

    def close(self, code: CloseCode, params: Params) -> None:
        self.is_open = False


@dataclass
class RoomTarget:
    kind: str
    clients: Sequence[FuzzClient]
    options: dict[str, Any] = field(default_factory=dict)
    state: str = ""
    # Most examples start with these lines, to reach states that random input seldom would.
    setup: Sequence[bytes] = ()
    seats: Sequence[Seat] = ()

    def example(self, rng: Random) -> bytes:
        alphabet = rng.choice([CONTROL_BYTES, CONNECTED_CONTROL_BYTES])
        controls = rng.choices(alphabet, k=rng.randrange(1, 20))
        senders = (self.clients[control % 4 % len(self.clients)] for control in controls)
        messages = (sender.example(rng) for sender in senders)
        lines = [b"%c%s" % line for line in zip(controls, messages, strict=True)]
        return b"\n".join([*self.setup[: rng.randrange(20)], *lines])

    def check(self, script: bytes) -> None:
        logger = logging.getLogger("rooms")
        logger.addHandler(collector := ErrorCollector())
        try:
            with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
                runner.run(self.run_script(script))
        finally:
            logger.removeHandler(collector)
        if collector.errors:
            raise collector.errors[0]

    def open_stage(self, state: str, seats: Sequence[Seat]) -> Stage:
        stage = Stage(self.kind, state, seats, options=self.options, owner_id=1)
        getattr(stage.room, "rng", Random()).seed(1)
        return stage

    async def run_script(self, script: bytes) -> None:
        stage = self.open_stage(self.state, self.seats)
        sockets = [FuzzSocket(client, stage.runner) for client in self.clients]
        # The socket layer lets only UTF-8 through.
        lines = script.decode(errors="ignore").encode().split(b"\n")
        for line in [line for line in lines if line and line[0] < 128][:MAX_LINES]:
            sender, action = line[0] % 4 % len(sockets), ACTIONS[line[0] // 4 % len(ACTIONS)]
            if not isinstance(action, DisconnectReason):
                stage.clock.advance(action)
            if isinstance(action, DisconnectReason) or not sockets[sender].is_open:
                reason = action if isinstance(action, DisconnectReason) else DisconnectReason.SERVER
                stage.runner.detach(sockets[sender].connection, reason)
                if stage.runner.stopping:
                    break
                sockets[sender] = FuzzSocket(self.clients[sender], stage.runner)
            if len(line[1:]) <= self.clients[sender].max_bytes:
                stage.runner.deliver(sockets[sender].connection, line[1:])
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
