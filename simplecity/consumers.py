import asyncio
import secrets

from rooms.moderation.policy import policy
from rooms.runtime.closing import Close
from rooms.runtime.consumer import SocketConsumer
from rooms.runtime.frames import Frames, frame
from rooms.runtime.members import Parting
from rooms.runtime.room_consumer import RoomConsumer
from rooms.runtime.strain import strain
from rooms.runtime.timers import Timers
from rooms.runtime.worker import worker
from simplecity import protocol
from simplecity.pace import Pace
from simplecity.protocol import Request
from simplecity.rules.grid import SMALLEST_SIDE
from simplecity.session import Session


def last_words(code: Close, message: str) -> Frames | None:
    if code is Close.GOODBYE:
        return None
    return frame(protocol.unasked(protocol.error(message)).encode())


class OwnCityConsumer(SocketConsumer):
    """A city of the smallest size, which ends with its socket and is stored nowhere."""

    kind = "simplecity"
    pace: Pace | None = None

    async def connect(self) -> None:
        if strain.is_high:
            await self.turn_away(Close.SITE_FULL)
            return
        self.session = Session(SMALLEST_SIDE, secrets.randbits(48))
        timers = Timers(asyncio.get_running_loop(), guard=lambda action: action())
        self.pace = Pace(timers.every, self.tick)
        self.announced: list[str] = []
        await self.accept()
        if not self.closing:
            own_cities.add(self)
            self.announce()

    def announce(self) -> None:
        told, self.announced = self.announced, [each.text for each in policy.announcements()]
        for text in self.announced:
            if text not in told:
                self.wire.send(frame(protocol.notice(text).encode()))

    def receive_text(self, data: bytes) -> None:
        if request := protocol.read_request(data):
            self.answer(request)

    def receive_binary(self) -> None:
        self.answer(protocol.NOT_TEXT)

    def answer(self, request: Request) -> None:
        outcome = self.session.answer(request)
        if outcome.reply:
            self.wire.send(frame(f"{request.uuid} {outcome.reply}".encode()))
        if outcome.shuts_down:
            self.shut(Close.GOODBYE)
        elif self.pace:
            self.pace.follow(self.session.interval)

    def tick(self) -> None:
        self.session.tick()
        line = self.session.tick_line().encode()
        # The socket asked for this work, so it comes out of the socket's allowance.
        if self._within_rate(len(line)):
            self.wire.send(frame(line))

    def explain(self, code: Close, message: str) -> Frames | None:
        return last_words(code, message)

    def release(self, parting: Parting) -> None:
        own_cities.discard(self)
        if self.pace:
            self.pace.follow(None)
            self.pace = None


# They are in no room that would pass on the site's announcements.
own_cities: set[OwnCityConsumer] = set()


def announce_to_own_cities() -> None:
    for consumer in list(own_cities):
        consumer.announce()


worker.on_policy.append(announce_to_own_cities)


class SharedCityConsumer(RoomConsumer[Request]):
    kind = "simplecity"

    def decode(self, data: bytes) -> Request | None:
        return protocol.read_request(data)

    def receive_binary(self) -> None:
        if self.link:
            self.link.deliver(protocol.NOT_TEXT)

    def explain(self, code: Close, message: str) -> Frames | None:
        return last_words(code, message)
