"""What a room remembers for moderators: who is or was there, and what they said."""

from datetime import datetime

from msgspec import Struct


class MemberRecord(Struct):
    seat: str
    name: str
    player_id: int | None
    address: str
    present: bool
    muted: bool
    is_host: bool = False


class ChatLine(Struct):
    at: datetime
    seat: str
    name: str
    text: str
    # Muted or blocked: the others never saw it.
    withheld: bool


class Evidence(Struct):
    members: list[MemberRecord]
    chat: list[ChatLine]

    def find(self, seat: str) -> MemberRecord | None:
        return next((member for member in self.members if member.seat == seat), None)
