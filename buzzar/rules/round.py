"""One question: who buzzed when, or who wrote what."""

from bisect import insort
from math import inf
from typing import Literal

from msgspec import Struct

from buzzar.rules.bluffs import Bluffs
from buzzar.rules.errors import RuleError
from buzzar.rules.prepared import Prepared
from rooms.spellings import answer_key

QuestionType = Literal["Buzz", "Question"]

# Two buzzes are too close to call within this, plus a share of the larger credit.
CLOSE_CALL = 0.020
CREDIT_DOUBT = 0.25
# Phones send what is in their answer box when a question closes. It has this long to arrive.
LAST_CALL_SECONDS = 3
# A tap is sent at once, so only its lag is waited for.
LAST_TAP_SECONDS = 0.4


class Buzz(Struct):
    user_id: str
    at: float
    credit: float

    def is_close_to(self, other: "Buzz") -> bool:
        doubt = CLOSE_CALL + CREDIT_DOUBT * max(self.credit, other.credit)
        return abs(self.at - other.at) < doubt


class Mark(Struct, frozen=True):
    right: bool
    points: int


class Round(Struct):
    # Never repeats in a room. Commands name it.
    serial: int = 0
    match: int = 1
    # What people call it. A round that never opened passes its number on.
    number: int = 1
    type: QuestionType = "Buzz"
    question: str = ""
    seconds: int = 0
    is_open: bool = False
    hidden: bool = True
    opened_at: float | None = None
    closed_at: float = 0.0
    # In order. The first `placed` are published, and never move again.
    buzzes: list[Buzz] = []
    placed: int = 0
    answers: dict[str, str] = {}
    marks: dict[str, Mark] = {}
    # The serial of the latest round that was played before it, or of its match's first.
    follows: int = 0
    # How long its countdown has stood still.
    paused_seconds: float = 0.0
    last_call_until: float = 0.0
    # A right buzz closed it, so it goes on if that mark is taken back.
    closed_by_mark: bool = False
    # For a question from a pack.
    prepared: Prepared | None = None
    # Its answers' corrected times, in milliseconds since it opened.
    answer_times: dict[str, int] = {}
    # Its answers have had their automatic marks.
    is_marked: bool = False
    # The host has left it without a reveal.
    is_skipped: bool = False
    bluffs: Bluffs | None = None
    # When the buzzers open on the phones, if they wait for the news to reach the slowest.
    opens_at: float = 0.0

    @property
    def was_played(self) -> bool:
        return self.opened_at is not None

    @property
    def deadline(self) -> float | None:
        if self.is_open and self.seconds and self.opened_at is not None:
            return self.opened_at + self.seconds + self.paused_seconds
        return None

    @property
    def places(self) -> list[Buzz]:
        return self.buzzes[: self.placed]

    @property
    def took_part(self) -> list[str]:
        only_wrote = (each for each in self.bluff_texts if each not in self.answers)
        return [*(buzz.user_id for buzz in self.buzzes), *self.answers, *only_wrote]

    @property
    def first_waiting(self) -> Buzz | None:
        return self.buzzes[self.placed] if self.placed < len(self.buzzes) else None

    @property
    def turn(self) -> Buzz | None:
        """The one who got it right, or else the first who has not got it wrong."""
        marked = [(buzz, self.marks.get(buzz.user_id)) for buzz in self.places]
        winners = (buzz for buzz, mark in marked if mark and mark.right)
        return next(winners, None) or next((buzz for buzz, mark in marked if not mark), None)

    def was_prepared_after(self, serial: int) -> bool:
        """Whether it is still the question that came next when that round was the current one."""
        return not self.was_played and self.follows <= serial <= self.serial

    def open(self, now: float) -> None:
        self.is_open, self.hidden, self.opened_at = True, True, now
        self.paused_seconds, self.last_call_until, self.closed_by_mark = 0.0, 0.0, False
        self.is_skipped, self.opens_at = False, 0.0

    def delay_opening(self, now: float, seconds: float) -> None:
        """Call when it has just opened or gone on. Its countdown waits too."""
        self.opens_at = now + seconds
        if self.opened_at == now:
            self.opened_at = self.opens_at
        else:
            self.paused_seconds += seconds

    def close(self, now: float) -> None:
        self.closed_by_mark = False
        if self.is_open:
            self.closed_at = min(now, self.deadline or now)
            self.is_open = False
            if self.type == "Question" and self.hidden:
                is_tapped = self.prepared and not self.prepared.is_typed
                wait = LAST_TAP_SECONDS if is_tapped else LAST_CALL_SECONDS
                self.last_call_until = self.closed_at + wait

    def skip(self, now: float) -> None:
        self.close(now)
        self.is_skipped, self.last_call_until = True, 0.0

    @property
    def awaits_marks(self) -> bool:
        is_automatic = self.prepared is not None and self.type == "Question"
        return is_automatic and not (self.is_marked or self.is_skipped or self.is_writing_bluffs)

    @property
    def marks_at(self) -> float | None:
        """When its marks fall due. Those of a Bluff question wait for the reveal."""
        is_due = self.awaits_marks and not self.is_open and not self.bluffs
        return self.last_call_until if is_due else None

    def describe(self, answer: str) -> str:
        return self.prepared.describe(answer) if self.prepared else answer

    def points_for(self, user_id: str) -> int:
        """What a right answer of theirs earns in a prepared question. A buzz has no bonus."""
        elapsed = self.answer_times.get(user_id, inf) / 1000
        return self.prepared.points_after(elapsed, self.seconds) if self.prepared else 0

    def reveal(self) -> None:
        self.hidden, self.last_call_until = False, 0.0

    def close_if_won(self, now: float) -> None:
        if self.is_open and self._has_winner:
            self.close(now)
            self.closed_by_mark = True

    def resume_unless_won(self, now: float) -> None:
        """With the time that was left when a right buzz closed it."""
        if self.closed_by_mark and not self._has_winner:
            self.is_open, self.closed_by_mark = True, False
            self.paused_seconds += now - self.closed_at

    @property
    def _has_winner(self) -> bool:
        return self.type == "Buzz" and any(mark.right for mark in self.marks.values())

    def is_counting_down(self, now: float) -> bool:
        return self.deadline is not None or now < self.last_call_until

    def postpone(self, stopped_at: float, now: float, at_least: float) -> None:
        """Gives back the time that was left at `stopped_at`, or `at_least` if that is more."""
        self.opens_at = min(self.opens_at, now)  # The time of day may have been set back.
        if deadline := self.deadline:
            self.paused_seconds += now + max(deadline - stopped_at, at_least) - deadline
        elif stopped_at < self.last_call_until:
            self.last_call_until = now + max(self.last_call_until - stopped_at, at_least)

    def has_buzzed(self, user_id: str) -> bool:
        return any(buzz.user_id == user_id for buzz in self.buzzes)

    def buzz(self, user_id: str, arrival: float, credit: float) -> bool:
        """False for a repeat. A buzz that is credited to before the close still counts."""
        if self.type != "Buzz":
            raise RuleError("wrong_question_type")
        if self.opened_at is None or not (self.is_open or arrival - credit < self.closed_at):
            raise RuleError("input_disabled")
        if self.has_buzzed(user_id):
            return False
        last_place = self.buzzes[self.placed - 1].at if self.placed else self.opened_at
        at = max(arrival - credit, self.opened_at, self.opens_at, last_place)
        buzz = Buzz(user_id, at, max(0.0, arrival - at))
        insort(self.buzzes, buzz, lo=self.placed, key=lambda each: each.at)
        return True

    def settle(self, up_to: float) -> bool:
        """Publishes the buzzes up to that moment, and says whether there were any."""
        before = self.placed
        while (buzz := self.first_waiting) and buzz.at <= up_to:
            self.placed += 1
        return self.placed > before

    def answer(
        self, user_id: str, text: str, arrival: float = inf, *, last_call: bool = False
    ) -> None:
        """One that arrived before the close still counts, unless the others were revealed."""
        if self.type != "Question":
            raise RuleError("wrong_question_type")
        until = self.last_call_until if last_call else min(self.closed_at, self.last_call_until)
        if not self.is_open and arrival >= until:
            raise RuleError("input_disabled")
        if user_id in self.marks or self.is_marked:
            raise RuleError("already_marked")
        self._check_bluffing(user_id, text)
        if self.prepared and self.answers.get(user_id) != text:
            elapsed = arrival - (self.opened_at or 0) - self.paused_seconds
            self.answer_times[user_id] = max(0, round(elapsed * 1000))
        self.answers[user_id] = text

    def check_answer_is(self, user_id: str, text: str) -> None:
        if answer_key(self.describe(self.answers.get(user_id, ""))) != answer_key(text):
            raise RuleError("answer_changed")

    def equal_answers(self) -> list[list[str]]:
        """Who wrote the same, the most common answer first."""
        groups: dict[str, list[str]] = {}
        for user_id, text in self.answers.items():
            groups.setdefault(answer_key(text), []).append(user_id)
        return sorted(groups.values(), key=lambda group: -len(group))

    def marked_with(self, user_id: str) -> list[str]:
        """Everybody whom a mark for this participant concerns."""
        if any(buzz.user_id == user_id for buzz in self.places):
            return [user_id]
        if user_id not in self.answers or (self.bluffs and not self.is_marked):
            raise RuleError("nothing_to_mark")
        if self.is_open:
            raise RuleError("input_enabled")
        return next(group for group in self.equal_answers() if user_id in group)

    def forget(self, user_id: str) -> None:
        self.placed -= any(buzz.user_id == user_id for buzz in self.places)
        self.buzzes = [buzz for buzz in self.buzzes if buzz.user_id != user_id]
        self.answers.pop(user_id, None)
        self.answer_times.pop(user_id, None)
        self.marks.pop(user_id, None)
        self.drop_bluff(user_id)

    # Bluff questions

    @property
    def is_writing_bluffs(self) -> bool:
        return self.bluffs is not None and not self.bluffs.authors

    @property
    def bluff_texts(self) -> dict[str, str]:
        return self.bluffs.texts if self.bluffs else {}

    def bluff_points(self, user_id: str) -> int:
        return self.bluffs.points.get(user_id, 0) if self.bluffs else 0

    def pickers(self) -> list[list[str]]:
        """Who picked each option."""
        found: list[list[str]] = [[] for _ in self.prepared.options] if self.prepared else []
        for user_id, answer in self.answers.items():
            for index in self.prepared.choices(answer) if self.prepared else ():
                found[index].append(user_id)
        return found

    def _check_bluffing(self, user_id: str, answer: str) -> None:
        if not (self.prepared and self.bluffs) or self.answers.get(user_id) == answer:
            return
        if self.is_writing_bluffs:
            self.bluffs.count_try(user_id, answer, self.prepared.answers)
        elif self.bluffs.option_of(user_id) in self.prepared.choices(answer):
            raise RuleError("own_bluff")

    def drop_bluff(self, user_id: str) -> None:
        """An option that loses its last author is emptied, and its pickers may pick again."""
        if not (self.prepared and self.bluffs):
            return
        if self.is_writing_bluffs:
            self.answers.pop(user_id, None)
        self.bluffs.texts.pop(user_id, None)
        if (index := self.bluffs.option_of(user_id)) is None:
            return
        self.bluffs.authors[index].remove(user_id)
        if not self.bluffs.authors[index]:
            self.prepared.options[index] = ""
            for picker in self.pickers()[index] if self.is_open else ():
                del self.answers[picker]
