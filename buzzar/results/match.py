"""One match of a room, read from its stored rounds only as far as a page needs them."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple, TypeVar

import msgspec
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from buzzar.downloads.streaming import with_pauses
from buzzar.models import QuizEvent
from buzzar.results.secrecy import for_host, is_withheld, without_deleted_bluffs
from buzzar.results.totals import RoundSummary, Totals, add_up
from buzzar.rules.history import Result
from buzzar.rules.quiz import Quiz
from buzzar.rules.round import Round
from rooms.models import Seat, Server

T = TypeVar("T")

MAX_QUESTIONS = 2000
ROWS_PER_READ = 10
CACHED_MATCHES = 8


class Snapshot(NamedTuple):
    """All that a match's totals depend on."""

    server_uid: str
    server_id: int
    serials: tuple[int, ...]
    players: frozenset[str]
    # The current round, if it is among the serials.
    current: bytes
    # A stored round changes only by an undo, which is an entry.
    last_entry: int
    hides_unrevealed: bool


class Match:
    """It counts only the players of its result, so those who were removed are in no figure."""

    def __init__(self, server: Server, quiz: Quiz, number: int) -> None:
        self.number = number
        self.quiz = quiz
        self._server = server
        self._current = quiz.round if number == quiz.round.match and quiz.round.was_played else None
        seats = Seat.objects.filter(server=server).exclude(name="")
        self.names = dict(seats.values_list("pk", "name"))
        self.result = self._read_result()
        self.players = frozenset(each.id for each in self.result.players)
        serials = self._stored_serials() + ([quiz.round.serial] if self._current else [])
        self.serials, self.is_cut_off = serials[:MAX_QUESTIONS], len(serials) > MAX_QUESTIONS

    def name(self, user_id: str) -> str:
        return self.names.get(user_id) or _("Deleted player")

    def rounds(self, serials: Sequence[int]) -> Iterator[Round]:
        current = msgspec.json.encode(self._current) if self._current else b""
        for played in _read_rounds(self._server.pk, serials, Round, current):
            yield for_host(self.quiz, without_deleted_bluffs(played, self.names))

    @cached_property
    def totals(self) -> Totals:
        quiz, server = self.quiz, self._server
        current = msgspec.json.encode(for_host(quiz, self._current)) if self._current else b""
        hides = is_withheld(quiz, -1, hidden=True)
        what = (tuple(self.serials), self.players, current, quiz.last_entry, hides)
        return _totals(Snapshot(str(server.uid), server.pk, *what))

    def _read_result(self) -> Result:
        if self.number == self.quiz.round.match:
            return self.quiz.result()
        rows = QuizEvent.objects.filter(server=self._server, kind=QuizEvent.Kind.RESULT)
        text = rows.filter(number=self.number).values_list("data", flat=True).first()
        return msgspec.json.decode(text, type=Result) if text else Result(self.number, [], [])

    def _stored_serials(self) -> list[int]:
        """Rows do not name their match, but matches follow each other."""
        rows = _round_rows(self._server.pk).filter(number__lt=self.quiz.round.serial)
        serials = list(rows.values_list("number", flat=True))

        def match_of(serial: int) -> int:
            return next(_read_rounds(self._server.pk, [serial], RoundSummary, b"")).match

        def start_of(match: int) -> int:
            return bisect_left(serials, match, key=match_of)

        is_last = self.number == self.quiz.round.match
        first = start_of(self.number) if self.number > 1 else 0
        return serials[first : None if is_last else start_of(self.number + 1)]


@lru_cache(CACHED_MATCHES)
def _totals(snapshot: Snapshot) -> Totals:
    def summaries() -> Iterator[RoundSummary]:
        server_id, serials = snapshot.server_id, snapshot.serials
        for each in _read_rounds(server_id, serials, RoundSummary, snapshot.current):
            if each.hidden and snapshot.hides_unrevealed:
                each.marks = {}
            yield each

    return add_up(summaries(), snapshot.players)


def _round_rows(server_id: int) -> QuerySet[QuizEvent]:
    return QuizEvent.objects.filter(server=server_id, kind=QuizEvent.Kind.ROUND).order_by("number")


def _read_rounds(
    server_id: int, serials: Sequence[int], shape: type[T], current: bytes
) -> Iterator[T]:
    """The room may have stored the `current` round since, with more in it than may be shown."""
    current_serial = msgspec.json.decode(current, type=RoundSummary).serial if current else None
    stored = [serial for serial in serials if serial != current_serial]

    def texts() -> Iterator[str | bytes]:
        for start in range(0, len(stored), ROWS_PER_READ):
            rows = _round_rows(server_id).filter(number__in=stored[start : start + ROWS_PER_READ])
            yield from rows.values_list("data", flat=True)
        if len(stored) < len(serials):
            yield current

    return (msgspec.json.decode(text, type=shape) for text in with_pauses(texts()))
