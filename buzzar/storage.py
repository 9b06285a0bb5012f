"""How a quiz is written down and read back."""

from collections.abc import Sequence
from datetime import datetime
from typing import TypeVar

import msgspec
from django.db import connection
from django.utils.timezone import now
from msgspec import Struct, field

from buzzar.models import QuizEvent
from buzzar.rules.history import Entry, HistoryRecord, Result
from buzzar.rules.quiz import UNDO_DEPTH, Quiz
from buzzar.rules.round import Round
from rooms.models import Role, Score, Seat

T = TypeVar("T", bound=HistoryRecord)

HOST_COMMAND_IDS = 200
PARTICIPANT_COMMAND_IDS = 5

KINDS: dict[type, QuizEvent.Kind] = {
    Entry: QuizEvent.Kind.ENTRY,
    Round: QuizEvent.Kind.ROUND,
    Result: QuizEvent.Kind.RESULT,
}


class State(Struct):
    quiz: Quiz = field(default_factory=Quiz)
    # All by seat id. The ids of the host's latest commands are under "".
    seen_at: dict[str, float] = {}
    command_ids: dict[str, list[str]] = {}
    # A code's hash, and when it runs out.
    move_codes: dict[str, tuple[str, float]] = {}
    # On the clock that dates Scores: those of the latest finish are no older than this.
    finished_at: datetime | None = None

    @classmethod
    def read(cls, text: str) -> "State":
        return msgspec.json.decode(text or "{}", type=cls)

    def text(self) -> str:
        return msgspec.json.encode(self).decode()

    def remember(self, user_id: str, command_id: str) -> None:
        ids = self.command_ids.setdefault(user_id, [])
        ids.append(command_id)
        del ids[: -(PARTICIPANT_COMMAND_IDS if user_id else HOST_COMMAND_IDS)]

    def remove(self, user_id: str) -> None:
        self.quiz.remove(user_id)
        for by_seat in (self.seen_at, self.command_ids, self.move_codes):
            by_seat.pop(user_id, None)


def write_history(server_id: int, history: list[HistoryRecord]) -> None:
    QuizEvent.objects.bulk_create(
        QuizEvent(
            server_id=server_id,
            kind=KINDS[type(record)],
            number=_number(record),
            data=msgspec.json.encode(record).decode(),
        )
        for record in history
    )


def read_history(server_id: int, shape: type[T], latest: int | None = None) -> list[T]:
    """Oldest first."""
    rows = QuizEvent.objects.filter(server=server_id, kind=KINDS[shape]).order_by("-number")
    texts = list(rows.values_list("data", flat=True)[:latest])
    return [msgspec.json.decode(text, type=shape) for text in reversed(texts)]


def erase_finish(server_id: int, match: int, finished_at: datetime | None) -> None:
    """Its result and its Scores, which the next finish writes anew."""
    QuizEvent.objects.filter(server=server_id, kind=KINDS[Result], number=match).delete()
    if finished_at:
        Score.objects.filter(server=server_id, created_at__gte=finished_at).delete()


def read_rows(server_id: int) -> tuple[list[str], list[Entry]]:
    """What a room loads besides its state: the hosts' key hashes and the latest entries."""
    hosts = Seat.objects.filter(server=server_id, role=Role.HOST).order_by("joined_at")
    try:
        return [seat.key_hash for seat in hosts], read_history(server_id, Entry, UNDO_DEPTH)
    finally:
        connection.close()  # No request ends in this thread to do it.


def write_host_key(server_id: int, key_hash: str, ended: Sequence[str] = ()) -> None:
    Seat.objects.filter(server=server_id, role=Role.HOST, key_hash__in=ended).delete()
    Seat.objects.create(server_id=server_id, role=Role.HOST, key_hash=key_hash, joined_at=now())


def _number(record: HistoryRecord) -> int:
    if isinstance(record, Entry):
        return record.number
    return record.match if isinstance(record, Result) else record.serial
