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
from buzzar.rules.teams import NO_TEAM, Team

Slide = Literal["round", "scores", "join"]

UNDO_DEPTH = 100


class Participant(Struct):
    id: str
    points: int = 0
    tags: list[str] = []
    team: int = NO_TEAM
    # Their alias holds one of the host's target words.
    heckled: bool = False
    # They joined after the finish, and are no part of its result.
    came_late: bool = False


class Quiz(Struct):
    participants: dict[str, Participant] = {}
    # Those who are banned. They keep their points, in case the ban ends.
    suspended: dict[str, Participant] = {}
    round: Round = field(default_factory=Round)
    # Their names by their ids, which never repeat.
    teams: dict[int, str] = {}
    last_team: int = NO_TEAM
    finished: bool = False
    credits_lag: bool = True
    slide: Slide = "join"
    last_entry: int = 0
    # What a mark is worth, unless it says otherwise.
    right_points: int = 1
    wrong_points: int = 0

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

    def team_name(self, participant: Participant) -> str:
        return self.teams.get(participant.team, "")

    def result(self) -> Result:
        """A team that has no players is no part of a final one."""
        players = [each for each in self.participants.values() if not each.came_late]
        totals: Counter[int] = Counter()
        for participant in players:
            totals[participant.team] += participant.points
        teams = [team for team in self.teams if team in totals or not self.finished]
        return Result(
            self.round.match,
            ranked([Standing(0, p.id, p.points, self.team_name(p)) for p in players]),
            ranked([Standing(0, self.teams[team], totals[team]) for team in teams]),
        )

    def set_teams(self, teams: list[Team]) -> None:
        """The players of a team that is left out have none."""
        self.check_running()
        ids = [team.id for team in teams if team.id is not None]
        if not self.teams.keys() >= set(ids):
            raise RuleError("unknown_team")
        if len(set(ids)) < len(ids):
            raise RuleError("unclear_teams")
        self.teams = {}
        for team in teams:
            self.last_team += team.id is None
            self.teams[team.id or self.last_team] = team.name
        for participant in self.everybody.values():
            if participant.team not in self.teams:
                participant.team = NO_TEAM

    def assign(self, user_id: str, team: int | str) -> None:
        """By the team's id or its name. 0 and "" are no team."""
        self.check_running()
        found = next((each for each, name in self.teams.items() if team in (each, name)), NO_TEAM)
        if team and not found:
            raise RuleError("unknown_team")
        self.participant(user_id).team = found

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
        new = Round(old.serial + 1, old.match, number, kind, question, seconds)
        new.follows = old.serial if old.was_played else old.follows
        self._replace_round(new)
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

    def resume(self) -> None:
        """Takes back the finish. The round in hand stays closed."""
        if not self.quiz.finished:
            raise RuleError("not_finished")
        self.quiz.finished = False
        for participant in self.quiz.everybody.values():
            participant.came_late = False

    def rematch(self) -> None:
        result = self.quiz.result()
        self.resume()
        self._history.append(result)
        old, serial = self.quiz.round, self.quiz.round.serial + 1
        self._replace_round(Round(serial, old.match + 1, type=old.type, follows=serial))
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
        self._update_buzzers(mark, now)

    def undo(self, number: int | None, now: float) -> None:
        """Takes back that entry, or the latest."""
        self.quiz.check_running()
        standing = in_force(self.ledger)
        entry = next((each for each in reversed(standing) if number in (None, each.number)), None)
        if entry is None:
            raise RuleError("nothing_to_undo")
        if any(later.number > entry.number and later.overrides(entry) for later in standing):
            raise RuleError("marked_again")
        current = self.quiz.round
        if entry.is_mark and entry.round_serial == current.serial:
            took_part = set(current.took_part)
            for change in entry.changes:
                current.marks.pop(change.user_id, None)
                if change.former_mark and change.user_id in took_part:
                    current.marks[change.user_id] = change.former_mark
            self._update_buzzers(entry.changes[0].former_mark, now)
        reverse = [Change(change.user_id, -change.amount) for change in entry.changes]
        self._enter("undo", reverse, now, entry.number)

    def _update_buzzers(self, new_mark: Mark | None, now: float) -> None:
        if new_mark and new_mark.right:
            self.quiz.round.close_if_won(now)
        else:
            self.quiz.round.resume_unless_won(now)

    def _enter(
        self, reason: Reason, changes: list[Change], now: float, undoes: int | None = None
    ) -> None:
        quiz, current = self.quiz, self.quiz.round
        for change in changes:
            if participant := quiz.everybody.get(change.user_id):
                participant.points += change.amount
        quiz.last_entry += 1
        where = (current.match, current.serial, current.number)
        entry = Entry(quiz.last_entry, *where, now, reason, changes, undoes)
        self.ledger = [*self.ledger, entry][-UNDO_DEPTH:]
        self._history.append(entry)
