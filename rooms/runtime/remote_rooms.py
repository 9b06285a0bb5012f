"""The socket's end of a channel. It offers what `RoomRegistry` does, for another worker's rooms.

When the channel closes, its sockets are told to reconnect. That is all it takes to move a room.
"""

import asyncio
from collections.abc import Callable
from functools import partial
from itertools import count
from time import monotonic

import msgspec

from rooms.cluster.channel import PeerChannel
from rooms.cluster.leases import LeaseManager, NotOwnerError
from rooms.exceptions import RefusalError
from rooms.runtime import peer_protocol as peer
from rooms.runtime.members import Connection
from rooms.runtime.registry import Link
from rooms.runtime.room_call import RoomCall
from rooms.transport.close_codes import CloseCode, DisconnectReason
from rooms.transport.framing import Frames


class RemoteRooms(PeerChannel):
    to_owner = True
    decoder = msgspec.msgpack.Decoder(list[peer.FromOwner])

    def __init__(self, own_id: str, leases: LeaseManager, peer_id: str, session: str) -> None:
        super().__init__(own_id, leases, peer_id, session)
        self._numbers = count(1)
        self._connections: dict[int, Connection] = {}
        self._replies: dict[int, asyncio.Future[peer.Reply]] = {}

    async def attach(self, server_id: int, connection: Connection) -> Link:
        number = next(self._numbers)
        # Until the reply the socket gets nothing, so that it can still try another owner.
        early: list[Callable[[], None]] = []
        self._connections[number] = Connection(
            connection.client,
            lambda *args: early.append(partial(connection.write, *args)),
            lambda *args: early.append(partial(connection.close, *args)),
            lambda *args: early.append(partial(connection.transfer, *args)),
        )
        try:
            reply = await self._request(peer.Attach(number, server_id, connection.client))
        except BaseException as error:
            self._detach(number, DisconnectReason.SERVER)
            if self.closed and isinstance(error, RefusalError):
                raise NotOwnerError from None
            raise
        if number in self._connections:
            self._connections[number] = connection
        for action in early:
            action()
        return Link(
            lambda data, age=0.0: self.send(peer.Deliver(number, data, monotonic() - age)),
            partial(self._detach, number),
            lambda lowest, slow: self.send(peer.RoundTrip(number, lowest, slow)),
            reply.refusal,
        )

    async def call(self, server_id: int, call: RoomCall | None) -> bytes:
        reply = await self._request(peer.Call(next(self._numbers), server_id, call))
        return reply.answers[server_id]

    async def call_running(self, server_ids: list[int], call: RoomCall) -> dict[int, bytes]:
        reply = await self._request(peer.CallRunning(next(self._numbers), server_ids, call))
        return reply.answers

    async def _request(self, request: peer.Item) -> peer.Reply:
        if self.closed:
            raise NotOwnerError
        self._replies[request.number] = future = asyncio.get_running_loop().create_future()
        self.send(request)
        try:
            reply: peer.Reply = await future
        finally:
            self._replies.pop(request.number, None)
        if reply.owner is not None:
            raise NotOwnerError(reply.owner)
        if reply.error:
            code, status, retry_after, params = reply.error
            raise RefusalError(code, "", status, retry_after, **params)
        return reply

    def _detach(self, number: int, reason: DisconnectReason) -> None:
        self._connections.pop(number, None)
        self.send(peer.Detach(number, reason))

    def on_item(self, item: peer.FromOwner) -> None:
        if isinstance(item, peer.Write):
            for number in item.numbers:
                if connection := self._connections.get(number):
                    connection.write(Frames(item.frames))
        elif isinstance(item, peer.Reply):
            if (future := self._replies.get(item.number)) and not future.done():
                future.set_result(item)
        elif connection := self._connections.pop(item.number, None):
            if isinstance(item, peer.Close):
                connection.close(item.code, item.params)
            else:
                connection.transfer(item.server_id, item.member_id)

    def on_close(self) -> None:
        for number in list(self._connections):
            self.on_item(peer.Close(number, CloseCode.COME_BACK, {}))
        for number in self._replies:
            # The owner may have acted on it, so it must not be tried again unasked.
            self.on_item(peer.Reply(number, error=("unavailable", 0, 0, {})))
