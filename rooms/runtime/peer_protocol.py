"""What a socket's worker and a room's owner send each other. See `rooms.cluster.bus.VERSION`."""

from msgspec import Struct

from rooms.messages import Params
from rooms.runtime.members import Client
from rooms.runtime.room_call import RoomCall
from rooms.transport.close_codes import CloseCode, DisconnectReason


class Item(Struct, array_like=True):
    # Of a socket or a call, on this channel. An `Attach` or a `Call` gets a `Reply` to it.
    number: int


# To the owner


class Attach(Item, tag="attach"):
    server_id: int
    client: Client


class Call(Item, tag="call"):
    server_id: int
    call: RoomCall | None


class CallRunning(Item, tag="call_running"):
    server_ids: list[int]
    call: RoomCall


class Deliver(Item, tag="deliver"):
    data: bytes
    arrived_at: float


class RoundTrip(Item, tag="round_trip"):
    lowest: float
    slow: float


class Detach(Item, tag="detach"):
    reason: DisconnectReason


ToOwner = Attach | Call | CallRunning | Deliver | RoundTrip | Detach

# From the owner


class Reply(Item, tag="reply"):
    answers: dict[int, bytes] = {}
    refusal: CloseCode | None = None
    # A RefusalError's code, status, `retry_after` and parameters.
    error: tuple[str, int, int, Params] | None = None
    # A NotOwnerError's worker.
    owner: str | None = None


class Write(Struct, array_like=True, tag="write"):
    """A broadcast crosses a channel once, however many sockets are behind it."""

    numbers: list[int]
    frames: bytes


class Close(Item, tag="close"):
    code: CloseCode
    params: Params


class Transfer(Item, tag="transfer"):
    server_id: int
    member_id: str


FromOwner = Reply | Write | Close | Transfer
