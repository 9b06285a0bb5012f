"""Moves a quiz from round to round, and keeps its ledger."""

from collections.abc import Callable
from math import inf

from buzzar.rules.bluffing import points_for_fooling
from buzzar.rules.errors import RuleError
from buzzar.rules.history import (
    Change,
    Entry,
    HistoryRecord,
    Reason,
    in_force,
)
from buzzar.rules.quiz import Quiz
from buzzar.rules.round import Mark, QuestionType, Round

UNDO_DEPTH = 100


class QuizController:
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

    def next_round(
        self, kind: QuestionType, question: str = "", seconds: int = 0, now: float = 0
    ) -> None:
        self.quiz.check_running()
        self.mark_automatically(now)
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
        current, progress = self.quiz.round, self.quiz.progress
        if current.is_marked:
            raise RuleError("marked_question")
        if progress and not (current.prepared or current.was_played):
            progress.extra_questions += 1
            current.number = progress.total + progress.extra_questions
        if not current.is_open:
            current.open(now)
            self.quiz.slide = "round"

    def enable_input(self, now: float) -> None:
        old = self.quiz.round
        if old.is_open:
            return
        if old.was_played:
            self.next_round(old.type, now=now)
        else:
            self.next_round(old.type, old.question, old.seconds)
        self.open(now)

    def change_type(self, kind: QuestionType, now: float) -> None:
        """The same type again is no change, so that a repeat cannot wipe the answers."""
        old = self.quiz.round
        if kind != old.type:
            self.next_round(kind, now=now)
            if old.is_open:
                self.open(now)

    def reveal(self, now: float) -> None:
        if self.quiz.round.is_writing_bluffs:
            raise RuleError("options_not_shown")
        if bluffs := self.quiz.round.bluffs:
            bluffs.revealed_at = bluffs.revealed_at or now
        if self.quiz.round.prepared:
            self.quiz.round.close(now)
            self.mark_automatically(now)
        self.quiz.round.reveal()
        self.quiz.slide = "round"

    def finish(self, now: float) -> None:
        self.quiz.check_running()
        self.mark_automatically(now)
        self.quiz.round.close(now)
        self.quiz.finished, self.quiz.slide = True, "round"

    def resume(self) -> None:
        """Takes back the finish. The round in hand stays closed."""
        if not self.quiz.finished:
            raise RuleError("not_finished")
        self.quiz.finished = False
        if progress := self.quiz.progress:
            # Or autopilot would finish again within seconds.
            progress.is_paused = progress.autopilot
        for participant in self.quiz.everybody.values():
            participant.came_late = False

    def rematch(self) -> None:
        result = self.quiz.result()
        self.resume()
        self._history.append(result)
        old, serial = self.quiz.round, self.quiz.round.serial + 1
        self._replace_round(Round(serial, old.match + 1, type=old.type, follows=serial))
        self.quiz.slide, self.ledger = "join", []
        if progress := self.quiz.progress:
            progress.next, progress.titled, progress.scored = 0, None, {}
            progress.extra_questions, progress.is_paused = 0, False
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
        self._mark_group(user_id, lambda each: mark, now)

    def mark_at_stake(self, user_id: str, right: bool, now: float) -> None:
        """For the question's own points, or else the quiz's."""
        quiz, current = self.quiz, self.quiz.round

        def mark_for(each: str) -> Mark:
            if not right:
                return Mark(
                    False, 0 if current.awaits_marks or current.is_marked else quiz.wrong_points
                )
            return Mark(True, current.points_for(each) if current.prepared else quiz.right_points)

        self._mark_group(user_id, mark_for, now)

    def _mark_group(self, user_id: str, mark_for: Callable[[str], Mark], now: float) -> None:
        """A new mark replaces an earlier one, and its points. A right buzz closes the round."""
        self.quiz.check_running()
        marks = {each: mark_for(each) for each in self.quiz.round.marked_with(user_id)}
        self.mark_automatically(now)
        self._set_marks("right" if marks[user_id].right else "wrong", marks, now)
        self._update_buzzers(marks[user_id], now)

    def mark_automatically(self, now: float) -> None:
        """Closes a prepared question and marks it, once. A near miss is left to the host."""
        current, progress = self.quiz.round, self.quiz.progress
        if not (current.prepared and current.awaits_marks):
            return
        current.close(now)
        current.is_marked, current.last_call_until = True, 0.0
        if current.prepared.kind == "poll":
            return
        verdicts, marks = current.prepared.judge(set(current.answers.values())), {}
        for user_id, answer in current.answers.items():
            if verdicts[answer]:
                marks[user_id] = Mark(True, current.points_for(user_id))
            elif verdicts[answer] is False or (progress and progress.autopilot):
                marks[user_id] = Mark(False, 0)
        if current.bluffs:
            current.bluffs.points = points_for_fooling(self.quiz)
            marks = dict.fromkeys(current.bluffs.points, Mark(False, 0)) | marks
        self._set_marks("automatic", marks, now)

    def _set_marks(self, reason: Reason, marks: dict[str, Mark], now: float) -> None:
        current, changes = self.quiz.round, []
        for user_id, given in marks.items():
            # A bluff earns its points whatever its author has picked.
            mark = Mark(given.right, given.points + current.bluff_points(user_id))
            former = current.marks.get(user_id)
            if former != mark:
                current.marks[user_id] = mark
                amount = mark.points - (former.points if former else 0)
                changes.append(Change(user_id, amount, former))
        if changes:
            self._enter(reason, changes, now)
        # Nobody has gained by a question that all got wrong, so it may count another time.
        if current.prepared and self.quiz.progress and any(each.amount > 0 for each in changes):
            self.quiz.progress.scored.setdefault(current.prepared.position, self.quiz.last_entry)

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
        self._unscore(entry, standing)
        reverse = [Change(change.user_id, -change.amount) for change in entry.changes]
        self._enter("undo", reverse, now, entry.number)

    def _unscore(self, undone: Entry, standing: list[Entry]) -> None:
        """Its question may count again, unless another mark for it has given points."""
        if not (progress := self.quiz.progress):
            return
        marks = [e for e in standing if e.is_mark and e.round_serial == undone.round_serial]
        gains = [e for e in marks if e is not undone and any(c.amount > 0 for c in e.changes)]
        for position in [at for at, by in progress.scored.items() if by == undone.number]:
            if gains:
                progress.scored[position] = gains[0].number
            else:
                del progress.scored[position]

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
