import secrets

from rooms.cluster.load import load_monitor
from rooms.envelope import Notice
from rooms.runtime.frames import Frames, frame
from rooms.runtime.room_consumer import RoomConsumer
from rooms.runtime.timers import Timers
from rooms.runtime.worker import worker
from rooms.transport.clock import clock
from rooms.transport.close_codes import CloseCode, DisconnectReason
from rooms.transport.consumer import SocketConsumer
from simplecity import protocol
from simplecity.protocol import Request
from simplecity.rules.grid import MIN_SIDE
from simplecity.session import Session
from simplecity.ticker import Ticker


def close_frame(code: CloseCode, message: str) -> Frames | None:
    if code is CloseCode.GOODBYE:
        return None
    return frame(protocol.unsolicited(protocol.error(message)).encode())


class OwnCityConsumer(SocketConsumer):
    """A city of the smallest size, which ends with its socket and is stored nowhere."""

    kind = "simplecity"
    ticker: Ticker | None = None

    async def connect(self) -> None:
        if load_monitor.is_overloaded:
            await self.refuse(CloseCode.SITE_FULL)
            return
        self.session = Session(MIN_SIDE, secrets.randbits(48))
        timers = Timers(clock, guard=lambda action: action())
        self.ticker = Ticker(timers.every, self.tick)
        await self.accept()
        for notice in worker.announcer.current():
            self.announce(notice)

    def announce(self, notice: Notice) -> None:
        self.buffer.send(frame(protocol.notice(notice.message).encode()))

    def receive_text(self, data: bytes) -> None:
        if request := protocol.read_request(data):
            self.answer(request)

    def receive_binary(self) -> None:
        self.answer(protocol.NOT_TEXT)

    def answer(self, request: Request) -> None:
        outcome = self.session.answer(request)
        if outcome.reply:
            self.buffer.send(frame(f"{request.uuid} {outcome.reply}".encode()))
        if outcome.shuts_down:
            self.close_with(CloseCode.GOODBYE)
        elif self.ticker:
            self.ticker.set_interval(self.session.interval)

    def tick(self) -> None:
        self.session.tick()
        line = self.session.tick_line().encode()
        # The socket chose the speed, so each tick counts toward its rate limit.
        if self._within_rate(len(line)):
            self.buffer.send(frame(line))

    def format_close(self, code: CloseCode, message: str) -> Frames | None:
        return close_frame(code, message)

    def release(self, reason: DisconnectReason) -> None:
        if self.ticker:
            self.ticker.set_interval(None)
            self.ticker = None


class SharedCityConsumer(RoomConsumer[Request]):
    kind = "simplecity"

    def format_close(self, code: CloseCode, message: str) -> Frames | None:
        return close_frame(code, message)
