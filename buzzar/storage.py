"""How a quiz is written down and read back."""

from datetime import datetime
from typing import TypeVar

import msgspec
from msgspec import Struct, field

from buzzar.keys import Keyring
from buzzar.models import Chronicle
from buzzar.rules.history import Entry, Past, PlayedRound, Result
from buzzar.rules.quiz import Quiz
from rooms.lifecycle import set_locked
from rooms.models import Score, Server

T = TypeVar("T", bound=Past)

KINDS: dict[type, Chronicle.Kind] = {
    Entry: Chronicle.Kind.ENTRY,
    PlayedRound: Chronicle.Kind.ROUND,
    Result: Chronicle.Kind.RESULT,
}


class State(Struct):
    quiz: Quiz = field(default_factory=Quiz)
    keyring: Keyring = field(default_factory=Keyring)
    # On the clock that dates Scores: those of the latest finish are no older than this.
    finished_at: datetime | None = None

    @classmethod
    def read(cls, text: str) -> "State":
        return msgspec.json.decode(text or "{}", type=cls)

    def text(self) -> str:
        return msgspec.json.encode(self).decode()


def write_past(server_id: int, past: list[Past]) -> None:
    Chronicle.objects.bulk_create(
        Chronicle(
            server_id=server_id,
            kind=KINDS[type(record)],
            number=_number(record),
            data=msgspec.json.encode(record).decode(),
        )
        for record in past
    )


def read_past(server_id: int, shape: type[T], latest: int | None = None) -> list[T]:
    """Oldest first."""
    rows = Chronicle.objects.filter(server=server_id, kind=KINDS[shape]).order_by("-number")
    texts = list(rows.values_list("data", flat=True)[:latest])
    return [msgspec.json.decode(text, type=shape) for text in reversed(texts)]


def erase_finish(server_id: int, match: int, finished_at: datetime | None) -> None:
    """Its result and its Scores, which the next finish writes anew."""
    Chronicle.objects.filter(server=server_id, kind=KINDS[Result], number=match).delete()
    if finished_at:
        Score.objects.filter(server=server_id, created_at__gte=finished_at).delete()


def write_lock(server_id: int, locked: bool) -> None:
    set_locked(Server.objects.only("locked").get(pk=server_id), locked)


def _number(record: Past) -> int:
    if isinstance(record, Entry):
        return record.number
    return record.match if isinstance(record, Result) else record.round.serial
