"""What the site and its own pages say to each other, beside a game's protocol."""

from typing import Annotated

from django.conf import settings
from msgspec import Meta, Struct

from rooms.messages import Params, format_message

SUBPROTOCOL = "gamesite"
KEY_PREFIX = "seat."
# Neither is JSON, so no game can mistake them for a move.
PING = b"ping"
REQUEST_PREFIX = b"!"
LIMITS = (
    "message_bytes json_depth messages_per_second message_burst bytes_per_second byte_burst "
    "seat_wait_seconds"
)


class Request(Struct):
    """From a page's outbox. It is answered by `Ack` or `Refused`, and a repeat is not applied."""

    # Its position on this socket. The id stays the same when it is sent again.
    n: int
    id: Annotated[str, Meta(pattern="^[A-Za-z0-9_-]+$", max_length=40)]
    # A message of the game's protocol, or a chat line.
    text: str
    chat: bool = False


class PageMessage(Struct, tag_field="site", tag=str.lower):
    pass


class Pong(PageMessage):
    pass


class Ack(PageMessage):
    n: int


class Notice(PageMessage):
    code: str
    params: Params = {}

    @property
    def message(self) -> str:
        return format_message(self.code, self.params)


class Closing(Notice):
    pass


class Refused(Notice):
    n: int = 0


class MemberView(Struct):
    id: str
    name: str
    colour: int
    connected: bool
    owner: bool
    avatar: str


class Chat(PageMessage):
    id: str
    name: str
    text: str
    at: float


class Welcome(PageMessage):
    you: str | None
    members: list[MemberView]
    watchers: list[MemberView]
    # All lines from `chat_since` on, so that reconnecting loses none.
    chat: list[Chat]
    chat_since: float
    limits: dict[str, int]
    announcements: list[str] = []


class Announcements(PageMessage):
    """All that are in force. A page shows these in place of those that it had."""

    announcements: list[str]


class Details(PageMessage):
    name: str
    limit: int
    locked: bool


class Seated(PageMessage):
    member: MemberView


class Watching(Seated):
    pass


class Left(PageMessage):
    id: str


class Erased(Left):
    """That member's player has deleted their data, so pages remove what they wrote."""


def limits() -> dict[str, int]:
    """What a client's outbox must keep within."""
    return {name: getattr(settings, name.upper()) for name in LIMITS.split()}
