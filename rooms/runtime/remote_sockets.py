"""The owner's end of a channel. To its rooms, the other worker's sockets look like any."""

from functools import partial

import msgspec

from rooms.cluster.channel import PeerChannel
from rooms.cluster.leases import LeaseManager, NotOwnerError
from rooms.exceptions import RefusalError
from rooms.runtime import peer_protocol as peer
from rooms.runtime.members import Connection
from rooms.runtime.registry import Link, RoomRegistry
from rooms.tasks import spawn
from rooms.transport.close_codes import CloseCode, DisconnectReason
from rooms.transport.framing import Frames


class RemoteSockets(PeerChannel):
    to_owner = False
    decoder = msgspec.msgpack.Decoder(list[peer.ToOwner])

    def __init__(
        self, rooms: RoomRegistry, own_id: str, leases: LeaseManager, peer_id: str, session: str
    ) -> None:
        super().__init__(own_id, leases, peer_id, session)
        self._rooms = rooms
        # None while the socket's room loads.
        self._links: dict[int, Link | None] = {}

    def on_item(self, item: peer.ToOwner) -> None:
        if isinstance(item, peer.Deliver):
            if link := self._links.get(item.number):
                link.deliver(item.data, self.age_of(item.arrived_at))
        elif isinstance(item, peer.RoundTrip):
            if link := self._links.get(item.number):
                link.set_round_trips(item.lowest, item.slow)
        elif isinstance(item, peer.Detach):
            if link := self._links.pop(item.number, None):
                link.detach(item.reason)
        else:
            if isinstance(item, peer.Attach):
                self._links[item.number] = None
            spawn(self._reply(item))

    def on_close(self) -> None:
        for number in list(self._links):
            self.on_item(peer.Detach(number, DisconnectReason.SERVER))

    async def _reply(self, request: peer.Attach | peer.Call | peer.CallRunning) -> None:
        reply = peer.Reply(request.number)
        try:
            match request:
                case peer.Attach():
                    reply.refusal = await self._attach(request)
                case peer.Call(_, server_id, call):
                    reply.answers = {server_id: await self._rooms.call(server_id, call)}
                case peer.CallRunning():
                    reply.answers = await self._rooms.call_running(request.server_ids, request.call)
        except RefusalError as error:
            reply.error = error.code, error.status, error.retry_after, error.params
        except NotOwnerError as error:
            reply.owner = error.worker
        except Exception:
            self.close()
            raise
        self.send(reply)

    async def _attach(self, request: peer.Attach) -> CloseCode | None:
        number = request.number
        connection = Connection(
            request.client,
            partial(self._write, number),
            lambda code, params: self.send(peer.Close(number, code, params)),
            lambda server_id, member_id: self.send(peer.Transfer(number, server_id, member_id)),
        )
        link = await self._rooms.attach(request.server_id, connection)
        if number in self._links:
            self._links[number] = link
        else:
            link.detach(DisconnectReason.SERVER)  # It went while the room loaded.
        return link.refusal

    def _write(self, number: int, frames: Frames) -> None:
        last = self._items[-1] if self._items else None
        if isinstance(last, peer.Write) and last.frames is frames:
            last.numbers.append(number)
        else:
            self.send(peer.Write([number], frames))
