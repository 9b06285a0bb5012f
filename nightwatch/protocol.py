"""The Nightwatch Transfer Protocol. Each frame is a JSON object whose only key is its name."""

from enum import IntEnum
from typing import Annotated, Any, Literal

import msgspec
from django.utils.translation import gettext_lazy as _
from msgspec import Meta, Struct

from nightwatch.rules.actors import Role
from nightwatch.rules.orders import Order
from nightwatch.rules.tilemap import Direction
from rooms.exceptions import RefusalError
from rooms.jsontext import check_depth
from rooms.runtime.frames import Frames, json_frame

SUBPROTOCOL = "NTP"
MAX_BYTES = 8192

# A level's name is stored with its room, and PostgreSQL stores no NUL.
Name = Annotated[str, Meta(max_length=100, pattern=r"\A[^\x00-\x1f]+\Z")]
Coordinate = Annotated[int, Meta(ge=-(10**9), le=10**9)] | Annotated[float, Meta(ge=-1e9, le=1e9)]


class ErrorCode(IntEnum):
    """The codes of N_Error. The document gives 134; the others are ours."""

    MALFORMED = 130
    OUT_OF_PHASE = 131
    NO_HELLO = 132
    NO_SEARCH = 133
    NO_MATCH = 134
    NOT_LOADED = 135
    PARTNER_LEFT = 136
    BAD_POSTS = 137
    CHEATED = 138
    REFUSED = 139
    CLOSED = 140


REASONS = {
    ErrorCode.NO_HELLO: _("Timeout: The greeting was not completed."),
    ErrorCode.NO_MATCH: _("Timeout: No matching player has been found."),
    ErrorCode.NOT_LOADED: _("The match is off, because a player could not load the level."),
    ErrorCode.PARTNER_LEFT: _("Your opponent has left the match."),
    ErrorCode.BAD_POSTS: _("Connection closed because Guards were not positioned legitimately."),
    ErrorCode.CHEATED: _("Connection closed because you apparently tried to cheat!"),
}


class Body(Struct, rename="pascal", omit_defaults=True):
    pass


class Request(Body):
    levels: Annotated[list[Name], Meta(min_length=1, max_length=100)]
    roles: Annotated[list[Role], Meta(min_length=1, max_length=10)]
    codename: str = ""
    password: str = ""
    private: bool = False
    referee: bool = False

    def __repr__(self) -> str:
        return "Request(...)"  # Keeps the password out of logs.


class Acknowledgement(Body):
    connection: Literal["Success"]


class Init(Body):
    positions: Annotated[list[tuple[Coordinate, Coordinate]], Meta(max_length=100)]
    directions: list[Direction] = []


class Choice(Body):
    """The settings that a page changes between matches."""

    level: Name | None = None
    role: Role | None = None
    computer: bool | None = None
    ready: bool | None = None


class Message(Struct):
    name: str
    body: Any


BODY_TYPES: dict[str, Any] = {
    "N_Request": Request,
    "N_Acknowledgement": Acknowledgement,
    "N_LevelLoad": Literal["Success", "Failed"],
    "N_Init": Init,
    "N_Verify": Literal["Accepted", "Rejected"],
    "N_Update": Order,
    "N_Quit": Any,
    "N_Ping": float,
    # Of our own pages.
    "N_Table": Choice,
    "N_Draft": Init,
}
_envelope = msgspec.json.Decoder(dict[str, msgspec.Raw])
_decoders = {name: msgspec.json.Decoder(body_type) for name, body_type in BODY_TYPES.items()}


def read(data: bytes) -> Message:
    """Raises RefusalError, whose message says what is wrong."""
    check_depth(data, "malformed")
    name = str(_("The frame"))
    try:
        envelope = _envelope.decode(data)
        if len(envelope) == 1 and (name := next(iter(envelope))) in _decoders:
            return Message(name, _decoders[name].decode(envelope[name]))
    except msgspec.DecodeError as error:
        raise RefusalError("malformed", f"{name}: {error}") from None
    reason = _("A frame is an object with one key, which is one of: %(names)s.")
    raise RefusalError("malformed", reason % {"names": ", ".join(BODY_TYPES)})


def frame(name: str, body: object) -> Frames:
    return json_frame({name: body})


def error(code: ErrorCode, message: object = "") -> Frames:
    return frame("N_Error", {"Code": code.value, "Message": str(message or REASONS[code])})


def out_of_phase(message: Message) -> Frames:
    reason = _("%(name)s is not expected now.") % {"name": message.name}
    return error(ErrorCode.OUT_OF_PHASE, reason)
