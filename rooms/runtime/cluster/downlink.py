"""The owner's end of a line. To its rooms, the other worker's sockets look like any."""

from collections.abc import Awaitable
from functools import partial
from typing import Any

from rooms.refusals import RefusalError
from rooms.runtime.closing import Close
from rooms.runtime.cluster.line import Line
from rooms.runtime.lease import Tenure
from rooms.runtime.members import Connection, Parting, Visitor
from rooms.runtime.own_rooms import ElsewhereError, Link, OwnRooms
from rooms.runtime.tasks import spawn


class Downlink(Line):
    to_owner = False

    def __init__(self, own_id: str, peer: str, session: str, tenure: Tenure, rooms: OwnRooms):
        super().__init__(own_id, peer, session, tenure)
        self._rooms = rooms
        self._attaching: set[int] = set()
        self._links: dict[int, Link] = {}

    def on_hello(self) -> None:
        self.send("hello")

    def on_request(self, number: int, name: str, *args: Any) -> None:
        if name == "attach":
            self._attaching.add(args[1])
            spawn(self._answer(number, self._attach(*args)))
        else:
            spawn(self._answer(number, getattr(self._rooms, name)(*args)))

    async def _answer(self, number: int, work: Awaitable[Any]) -> None:
        try:
            self.send("answer", number, await work, None)
        except (RefusalError, ElsewhereError) as error:
            self.send("answer", number, None, error)
        except Exception:
            self.break_off()
            raise

    async def _attach(self, server_id: int, socket: int, visitor: Visitor) -> Close | None:
        write, shut = partial(self.send, "write", socket), partial(self.send, "shut", socket)
        connection = Connection(visitor, write, shut, partial(self.send, "move", socket))
        try:
            link = await self._rooms.attach(server_id, connection)
            if socket in self._attaching:
                self._links[socket] = link
            else:
                link.detach(Parting.SENT_AWAY)  # It went while the room loaded.
            return link.refusal
        finally:
            self._attaching.discard(socket)

    def on_deliver(self, socket: int, message: Any, arrived_at: float) -> None:
        if socket in self._links:
            self._links[socket].deliver(message, self.age_of(arrived_at))

    def on_detach(self, socket: int, parting: Parting) -> None:
        self._attaching.discard(socket)
        if socket in self._links:
            self._links.pop(socket).detach(parting)

    def on_broken(self) -> None:
        for socket in [*self._attaching, *self._links]:
            self.on_detach(socket, Parting.SENT_AWAY)
