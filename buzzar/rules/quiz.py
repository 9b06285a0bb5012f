"""A quiz as it stands, and all that a host can do to it."""

from collections import ChainMap, Counter
from math import inf
from random import Random
from typing import Literal

from msgspec import Struct, field

from buzzar.rules.errors import RuleError
from buzzar.rules.history import (
    Change,
    Entry,
    HistoryRecord,
    Reason,
    Result,
    Standing,
    in_force,
    ranked,
)
from buzzar.rules.round import Mark, QuestionType, Round

Slide = Literal["round", "scores", "join"]

UNDO_DEPTH = 100


class Participant(Struct):
    id: str
    points: int = 0
    tags: list[str] = []
    team: str = ""
    # Their alias holds one of the host's target words.
    heckled: bool = False
    # They joined after the finish, and are no part of its result.
    came_late: bool = False


class Quiz(Struct):
    participants: dict[str, Participant] = {}
    # Those who are banned. They keep their points, in case the ban ends.
    suspended: dict[str, Participant] = {}
    round: Round = field(default_factory=Round)
    teams: list[str] = []
    finished: bool = False
    credits_lag: bool = True
    slide: Slide = "join"
    last_entry: int = 0

    @property
    def everybody(self) -> ChainMap[str, Participant]:
        return ChainMap(self.suspended, self.participants)

    def participant(self, user_id: str) -> Participant:
        if user_id not in self.participants:
            raise RuleError("unknown_user")
        return self.participants[user_id]

    def add(self, user_id: str) -> None:
        self.participants[user_id] = Participant(user_id, came_late=self.finished)

    def check_running(self) -> None:
        if self.finished:
            raise RuleError("finished")

    def remove(self, user_id: str) -> None:
        self.set_suspended(user_id, True)
        del self.suspended[user_id]

    def set_suspended(self, user_id: str, suspended: bool) -> None:
        if suspended and user_id in self.participants:
            self.suspended[user_id] = self.participants.pop(user_id)
            self.round.forget(user_id)
        elif not suspended and user_id in self.suspended:
            self.participants[user_id] = self.suspended.pop(user_id)

    def result(self) -> Result:
        ranked_players = [each for each in self.participants.values() if not each.came_late]
        totals: Counter[str] = Counter()
        for participant in ranked_players:
            totals[participant.team] += participant.points
        return Result(
            self.round.match,
            ranked([Standing(0, p.id, p.points, p.team) for p in ranked_players]),
            ranked([Standing(0, team, totals[team]) for team in self.teams]),
        )

    def set_teams(self, names: list[str]) -> None:
        """A new name in the place of one that has gone is the same team, renamed."""
        self.check_running()
        gone = [team for team in self.teams if team not in names]
        new = [name for name in names if name not in self.teams]
        has_players = any(each.team in gone for each in self.participants.values())
        if has_players and new and len(new) != len(gone):
            raise RuleError("unclear_teams")
        renamed = dict(zip(gone, new, strict=False))
        for participant in self.everybody.values():
            if participant.team in gone:
                participant.team = renamed.get(participant.team, "")
        self.teams = names

    def assign(self, user_id: str, team: str) -> None:
        self.check_running()
        if team and team not in self.teams:
            raise RuleError("unknown_team")
        self.participant(user_id).team = team

    def deal_teams(self, rng: Random) -> None:
        """Each participant without a team goes, by lot, to the smallest."""
        self.check_running()
        if not self.teams:
            raise RuleError("unknown_team")
        sizes = Counter(participant.team for participant in self.participants.values())
        free = [participant for participant in self.participants.values() if not participant.team]
        rng.shuffle(free)
        for participant in free:
            participant.team = min(self.teams, key=sizes.__getitem__)
            sizes[participant.team] += 1


class QuizController:
    """Moves a quiz from round to round, and keeps its ledger."""

    def __init__(self, quiz: Quiz, ledger: list[Entry]) -> None:
        self.quiz = quiz
        # This match's latest entries, oldest first.
        self.ledger = ledger
        self._history: list[HistoryRecord] = []

    def drain(self) -> list[HistoryRecord]:
        """What has become history since the last call."""
        history, self._history = self._history, []
        return history

    # Rounds

    def next_round(self, kind: QuestionType, question: str = "", seconds: int = 0) -> None:
        self.quiz.check_running()
        old = self.quiz.round
        number = old.number + old.was_played
        self._replace_round(Round(old.serial + 1, old.match, number, kind, question, seconds))
        if question:
            self.quiz.slide = "round"

    def open(self, now: float) -> None:
        """Opens the round in hand, with all that it holds."""
        self.quiz.check_running()
        if not self.quiz.round.is_open:
            self.quiz.round.open(now)
            self.quiz.slide = "round"

    def enable_input(self, now: float) -> None:
        old = self.quiz.round
        if old.is_open:
            return
        if old.was_played:
            self.next_round(old.type)
        else:
            self.next_round(old.type, old.question, old.seconds)
        self.open(now)

    def change_type(self, kind: QuestionType, now: float) -> None:
        """The same type again is no change, so that a repeat cannot wipe the answers."""
        old = self.quiz.round
        if kind != old.type:
            self.next_round(kind)
            if old.is_open:
                self.open(now)

    def finish(self, now: float) -> None:
        self.quiz.check_running()
        self.quiz.round.close(now)
        self.quiz.finished, self.quiz.slide = True, "round"
        self._history.append(self.quiz.result())

    def resume(self) -> None:
        """Takes back the finish. The round in hand stays closed."""
        if not self.quiz.finished:
            raise RuleError("not_finished")
        self.quiz.finished = False
        for participant in self.quiz.everybody.values():
            participant.came_late = False

    def rematch(self) -> None:
        self.resume()
        old = self.quiz.round
        self._replace_round(Round(old.serial + 1, old.match + 1, type=old.type))
        self.quiz.slide, self.ledger = "join", []
        for participant in self.quiz.everybody.values():
            participant.points = 0

    def _replace_round(self, new: Round) -> None:
        if self.quiz.round.was_played:
            self.quiz.round.settle(inf)
            self._history.append(self.quiz.round)
        self.quiz.round = new

    # Points

    def award(self, user_id: str, amount: int, now: float) -> None:
        self.quiz.check_running()
        self._enter("points", [Change(self.quiz.participant(user_id).id, amount)], now)

    def mark(self, user_id: str, mark: Mark, now: float) -> None:
        """A new mark replaces an earlier one, and its points. A right buzz closes the round."""
        self.quiz.check_running()
        current, changes = self.quiz.round, []
        for each in current.marked_with(user_id):
            former = current.marks.get(each)
            if former != mark:
                current.marks[each] = mark
                amount = mark.points - (former.points if former else 0)
                changes.append(Change(each, amount, former))
        if changes:
            self._enter("right" if mark.right else "wrong", changes, now)
        if mark.right:
            current.close(now)

    def undo(self, number: int | None, now: float) -> None:
        """Takes back that entry, or the latest."""
        self.quiz.check_running()
        standing = in_force(self.ledger)
        entry = next((each for each in reversed(standing) if number in (None, each.number)), None)
        if entry is None:
            raise RuleError("nothing_to_undo")
        if any(later.number > entry.number and later.overrides(entry) for later in standing):
            raise RuleError("marked_again")
        present = [change for change in entry.changes if change.user_id in self.quiz.everybody]
        if entry.is_mark and entry.round_serial == self.quiz.round.serial:
            for change in present:
                self.quiz.round.marks.pop(change.user_id, None)
                if change.former_mark and change.user_id in self.quiz.round.took_part:
                    self.quiz.round.marks[change.user_id] = change.former_mark
        reverse = [Change(change.user_id, -change.amount) for change in present]
        self._enter("undo", reverse, now, entry.number)

    def _enter(
        self, reason: Reason, changes: list[Change], now: float, undoes: int | None = None
    ) -> None:
        quiz, current = self.quiz, self.quiz.round
        for change in changes:
            quiz.everybody[change.user_id].points += change.amount
        quiz.last_entry += 1
        where = (current.match, current.serial, current.number)
        entry = Entry(quiz.last_entry, *where, now, reason, changes, undoes)
        self.ledger = [*self.ledger, entry][-UNDO_DEPTH:]
        self._history.append(entry)
