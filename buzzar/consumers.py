"""A socket names no quiz until it sends a command, and every command carries its own key."""

from collections.abc import Awaitable
from time import monotonic
from typing import Any

from channels.db import database_sync_to_async

from buzzar import door, finding, protocol
from buzzar.keys import Claim
from buzzar.refusals import refusal
from rooms import players
from rooms.admissions import tidy_code
from rooms.models import Player, Server
from rooms.refusals import RefusalError
from rooms.runtime.calls import Question
from rooms.runtime.closing import Close
from rooms.runtime.consumer import SocketConsumer
from rooms.runtime.frames import Frames
from rooms.runtime.members import Connection, Parting, Visitor
from rooms.runtime.own_rooms import Link
from rooms.runtime.room_consumer import own_cookies
from rooms.runtime.worker import worker

MOST_QUIZZES = 8


class BuzzarConsumer(SocketConsumer):
    kind = "buzzar"

    def __init__(self) -> None:
        super().__init__()
        self.links: dict[str, Link] = {}
        # Codes and keys that have passed once. The room checks each key again.
        self.known: set[tuple[str, Claim]] = set()

    def most_bytes(self) -> int:
        return protocol.MOST_BYTES

    def explain(self, code: Close, message: str) -> Frames:
        return protocol.error(RefusalError(code.slug, message))

    async def connect(self) -> None:
        await self.accept()
        self.wire.outlet.measure_round_trips()

    async def websocket_measured(self, message: Any) -> None:
        for link in list(self.links.values()):
            link.deliver(protocol.Measured(self.wire.outlet.round_trip()))

    def receive_binary(self) -> None:
        self.wire.send(protocol.error(RefusalError(protocol.BAD_MESSAGE, "Send text frames.")))

    def receive_text(self, data: bytes) -> Awaitable[None] | None:
        command_id = None
        try:
            destination, header, payload = protocol.read_header(data)
            command_id, code = header.id, tidy_code(header.game_code)
            request = protocol.read_request(destination, header, payload)
        except RefusalError as error:
            self.wire.send(protocol.error(error, command_id))
            return None
        if (code, request.claim) not in self.known:
            return self.enter_and_deliver(code, request, monotonic())
        self.deliver(code, request)
        return None

    async def enter_and_deliver(self, code: str, request: protocol.Request, arrival: float) -> None:
        try:
            await self.enter(code, request.claim)
        except RefusalError as error:
            if error.status == 503:
                self.shut(Close.COME_BACK)
            else:
                self.wire.send(protocol.error(error, request.id))
            return
        request.waited = monotonic() - arrival
        self.deliver(code, request)

    def deliver(self, code: str, request: protocol.Request) -> None:
        if not self.closing:
            request.round_trip = self.wire.outlet.round_trip()
            self.links[code].deliver(request)

    async def enter(self, code: str, claim: Claim) -> None:
        if code not in self.links and len(self.links) >= MOST_QUIZZES:
            raise refusal("too_many_games")
        server, player = await database_sync_to_async(self.find)(code, claim)
        is_honoured = Question(door.honours, (claim,), {})
        if server is None or not await worker.ask(server.pk, is_honoured):
            raise await database_sync_to_async(finding.wrong_guess)(server, self.address)
        if code not in self.links:
            visitor = Visitor(self.address, self.is_page, player_id=player.pk, watching=True)
            link = await worker.attach(server.pk, Connection(visitor, self.wire.send, self.shut))
            self.links[code] = link
            if self.closing:
                self.release(Parting.SENT_AWAY)
        self.known.add((code, claim))

    def find(self, code: str, claim: Claim) -> tuple[Server | None, Player]:
        player = players.player_from_cookie(own_cookies(self.scope).get(players.COOKIE, ""))
        if claim.key is None:
            return finding.open_quiz(code, self.address, player), player
        return finding.quiz_with_code(code), player

    def release(self, parting: Parting) -> None:
        while self.links:
            self.links.popitem()[1].detach(parting)
