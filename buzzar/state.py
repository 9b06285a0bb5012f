"""All that a quiz saves, besides its history."""

from datetime import datetime

import msgspec
from django.conf import settings
from msgspec import Struct, field

from buzzar.command_ids import CommandIds
from buzzar.rules.history import HistoryRecord
from buzzar.rules.quiz import Quiz

# What a record takes in the database besides its JSON: the other columns, and the index.
ROW_BYTES = 100


class State(Struct):
    quiz: Quiz = field(default_factory=Quiz)
    applied: CommandIds = field(default_factory=CommandIds)
    # By seat id.
    seen_at: dict[str, float] = {}
    # By seat id: a code's hash, and when it runs out.
    move_codes: dict[str, tuple[str, float]] = {}
    # On the clock that dates Scores: those of the latest finish are no older than this.
    finished_at: datetime | None = None
    # Counted here, so that a room knows it without reading its history.
    history_bytes: int = 0
    # On the room's clock. A countdown goes on from here when the room next starts.
    saved_at: float | None = None

    @classmethod
    def read(cls, text: str) -> "State":
        return msgspec.json.decode(text or "{}", type=cls)

    def text(self) -> str:
        return msgspec.json.encode(self).decode()

    @property
    def history_is_full(self) -> bool:
        return self.history_bytes >= settings.QUIZ_HISTORY_BYTES

    def count_history(self, history: list[HistoryRecord]) -> None:
        self.history_bytes += sum(len(msgspec.json.encode(each)) + ROW_BYTES for each in history)

    def remove(self, user_id: str) -> None:
        self.quiz.remove(user_id)
        for by_seat in (self.seen_at, self.applied.by_seat, self.move_codes):
            by_seat.pop(user_id, None)
