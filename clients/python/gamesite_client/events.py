"""What happens in a room, apart from changes of its state."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Join:
    player_id: str


@dataclass(frozen=True)
class Leave:
    player_id: str
    reason: str


@dataclass(frozen=True)
class Message:
    data: Any
    sender_id: str
    to: str


@dataclass(frozen=True)
class Chat:
    text: str
    sender_id: str


@dataclass(frozen=True)
class Finish:
    scores: dict[str, int]


@dataclass(frozen=True)
class Notice:
    message: str
    kind: str


@dataclass(frozen=True)
class Gap:
    """Events were missed. The players and the state are up to date."""

    reason: str


Event = Join | Leave | Message | Chat | Finish | Notice | Gap
