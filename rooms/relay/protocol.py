"""The relay's messages, as gameserver-go's clients know them."""

from typing import Annotated

import msgspec
from django.conf import settings
from django.utils.translation import gettext as _
from msgspec import Meta, Raw, Struct

from rooms import jsontext
from rooms.exceptions import RefusalError
from rooms.names import is_visible
from rooms.relay import rules
from rooms.runtime.config import RoomConfig
from rooms.runtime.frames import Frames, frame

SERVER = "server"
MAX_LIMIT = 1_000_000


class NewRoom(Struct):
    game: Annotated[str, Meta(max_length=100)]
    version: Annotated[str, Meta(max_length=50)]
    name: Annotated[str, Meta(max_length=500)]
    limit: Annotated[int, Meta(ge=0, le=MAX_LIMIT)] | str | None = None
    data: Raw = Raw(b"null")
    description: Annotated[str, Meta(max_length=500)] | None = None

    def __post_init__(self) -> None:
        # Games read these back and split them, so they are refused rather than tidied.
        for field in ("game", "version", "name"):
            text = getattr(self, field)
            if not is_visible(text) or min(text) < " ":
                message = _("`%(field)s` needs a visible character, and no tab or line break.")
                raise ValueError(message % {"field": field})


class DataChange(Struct):
    data: Raw
    merge: bool | None = None


class CloseChange(Struct):
    close: bool


class ClientView(Struct):
    uid: str


class RoomView(Struct):
    uid: str
    game: str
    version: str
    name: str
    open: bool
    limit: int
    clients: list[ClientView]
    data: Raw

    @classmethod
    def of(cls, config: RoomConfig, uids: list[str], data: bytes) -> "RoomView":
        return cls(
            uid=config.uid,
            game=config.game_name,
            version=config.game_version,
            name=config.name,
            open=not config.locked and not 0 < config.limit <= len(uids),
            limit=config.limit,
            clients=[ClientView(uid) for uid in uids],
            data=Raw(data),
        )


class ServerView(Struct):
    """The same room, as the protocol's first version described it."""

    id: int
    game: str
    version: str
    name: str
    description: str
    open: bool
    limit: int
    players: list[str]

    @classmethod
    def of(cls, config: RoomConfig, room: RoomView) -> "ServerView":
        return cls(
            id=config.id,
            game=room.game,
            version=room.version,
            name=room.name,
            description=config.description,
            open=room.open,
            limit=room.limit,
            players=[client.uid for client in room.clients],
        )


class Message(Struct):
    """A client's frame, known to be JSON."""

    text: bytes
    wants_receipt: bool


class ReceiptKeys(Struct):
    id: Raw = Raw()
    msg: Raw = Raw()


_any_json = msgspec.json.Decoder(Raw).decode
_receipt_keys = msgspec.json.Decoder(ReceiptKeys).decode


def read_message(text: bytes) -> Message:
    jsontext.check_depth(text, "invalid_message")
    # Half an emoji, as JavaScript's slice() makes, is JSON too, but msgspec would refuse it.
    checked = text.replace(b"\\ud", b"\\u0").replace(b"\\uD", b"\\u0")
    try:
        if not checked.lstrip().startswith(b"{"):
            _any_json(checked)
            return Message(text, wants_receipt=False)
        keys = _receipt_keys(checked)
    except msgspec.DecodeError as error:
        raise RefusalError("invalid_message", str(error)) from None
    return Message(text, wants_receipt=bool(keys.id and keys.msg))


def read_data(data: Raw) -> bytes:
    text = rules.compact(bytes(data))
    if not text.startswith(b"{"):
        raise RefusalError("invalid_data", _("`data` must be a JSON object."))
    return within_size(text)


def within_size(data: bytes) -> bytes:
    if len(data) > settings.ROOM_DATA_BYTES:
        message = _("A room’s data may hold at most %(max)d bytes.")
        raise RefusalError("invalid_data", message % {"max": settings.ROOM_DATA_BYTES})
    return data


def event(code: str, sender: str, data: object, status: str = "success") -> Frames:
    message = {"status": status, "code": code, "sender": sender, "data": data}
    return frame(msgspec.json.encode(message))


def error(code: str, message: str) -> Frames:
    return event(code, SERVER, {"message": message}, status="error")
