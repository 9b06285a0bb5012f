"""A quiz's rows besides its state: its history, its scores and its hosts' keys."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import TypeVar

import msgspec
from django.db import connection
from django.db.models import QuerySet
from django.utils.timezone import now

from buzzar.models import QuizEvent
from buzzar.packs.store import read_room_pack
from buzzar.rules.controller import UNDO_DEPTH
from buzzar.rules.history import Entry, HistoryRecord, Result
from buzzar.rules.pack import PackContent
from buzzar.rules.round import Round
from rooms.models import Role, Score, Seat, Server

T = TypeVar("T", bound=HistoryRecord)

# A round of 500 long answers can be a megabyte.
ROWS_PER_READ: dict[type, int] = {Entry: 100, Round: 4, Result: 20}

KINDS: dict[type, QuizEvent.Kind] = {
    Entry: QuizEvent.Kind.ENTRY,
    Round: QuizEvent.Kind.ROUND,
    Result: QuizEvent.Kind.RESULT,
}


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
    for record in history:
        if isinstance(record, Entry) and record.undoes:
            _undo_stored_marks(server_id, record.undoes, record.round_serial)


def _undo_stored_marks(server_id: int, entry_number: int, current_serial: int) -> None:
    """A mark can be undone after its round is stored, and rounds are read without the ledger."""
    text = _rows(server_id, Entry).get(number=entry_number).data
    undone = msgspec.json.decode(text, type=Entry)
    if undone.is_mark and undone.round_serial != current_serial:
        row = _rows(server_id, Round).get(number=undone.round_serial)
        past = msgspec.json.decode(row.data, type=Round)
        took_part = set(past.took_part)
        for change in undone.changes:
            past.marks.pop(change.user_id, None)
            if change.former_mark and change.user_id in took_part:
                past.marks[change.user_id] = change.former_mark
        row.data = msgspec.json.encode(past).decode()
        row.save(update_fields=["data"])


def read_history(server_id: int, shape: type[T], latest: int | None = None) -> list[T]:
    """Oldest first."""
    rows = _rows(server_id, shape).order_by("-number")
    texts = list(rows.values_list("data", flat=True)[:latest])
    return [msgspec.json.decode(text, type=shape) for text in reversed(texts)]


def iterate_history(server_id: int, shape: type[T], before: int) -> Iterator[T]:
    """Oldest first, a few at a time. No query stays open in between."""
    rows = _rows(server_id, shape).order_by("number").values_list("number", "data")
    first = 0
    while batch := list(rows.filter(number__gte=first, number__lt=before)[: ROWS_PER_READ[shape]]):
        first = batch[-1][0] + 1
        for _record_number, text in batch:
            yield msgspec.json.decode(text, type=shape)


def erase_scores(server_id: int, finished_at: datetime | None) -> None:
    """Those of a finish that is taken back."""
    if finished_at:
        Score.objects.filter(server=server_id, created_at__gte=finished_at).delete()


def read_rows(server_id: int) -> tuple[list[str], list[Entry]]:
    """What a room loads besides its state: the hosts' key hashes and the latest entries."""
    hosts = Seat.objects.filter(server=server_id, role=Role.HOST).order_by("joined_at")
    try:
        return [seat.key_hash for seat in hosts], read_history(server_id, Entry, UNDO_DEPTH)
    finally:
        connection.close()  # No request ends in this thread to do it.


def read_pack(server_id: int) -> PackContent | None:
    try:
        return read_room_pack(server_id)
    finally:
        connection.close()


def mark_as_started(server_id: int) -> None:
    """So that Play now sends nobody into the middle of it."""
    rows = Server.objects.filter(pk=server_id)
    rows.update(options=rows.values_list("options", flat=True).get() | {"has_started": True})


def write_host_key(server_id: int, key_hash: str, ended: Sequence[str] = ()) -> None:
    Seat.objects.filter(server=server_id, role=Role.HOST, key_hash__in=ended).delete()
    Seat.objects.create(server_id=server_id, role=Role.HOST, key_hash=key_hash, joined_at=now())


def _rows(server_id: int, shape: type) -> QuerySet[QuizEvent]:
    return QuizEvent.objects.filter(server=server_id, kind=KINDS[shape])


def _number(record: HistoryRecord) -> int:
    if isinstance(record, Entry):
        return record.number
    return record.match if isinstance(record, Result) else record.serial
