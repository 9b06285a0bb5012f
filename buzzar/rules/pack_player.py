"""Leads a quiz through its pack: title, question, close, reveal and standings."""

from collections.abc import Collection
from random import Random
from typing import Literal, NamedTuple

from msgspec.structs import replace

from buzzar.rules.bluffing import picking_round
from buzzar.rules.bluffs import Bluffs
from buzzar.rules.controller import QuizController
from buzzar.rules.errors import RuleError
from buzzar.rules.pack import PackContent, Question
from buzzar.rules.prepared import Prepared
from buzzar.rules.quiz import Progress

Action = Literal["title", "question", "open", "close", "options", "reveal", "standings", "finish"]

# A speed bonus needs more than a point or two to tell answers apart.
BONUS_SCALE = 100
# For questions without a time limit, when no host closes them.
AUTOPILOT_SECONDS = 20
AUTOPILOT_TYPING_SECONDS = 30
AUTOPILOT_BLUFF_SECONDS = 45


class Item(NamedTuple):
    # The index and name of its round in the pack.
    section: int
    section_name: str
    question: Question


class PackPlayer:
    def __init__(
        self, controller: QuizController, pack: PackContent, autopilot: bool, rng: Random
    ) -> None:
        self.pack = pack
        self.items = [
            Item(index, section.name, question)
            for index, section in enumerate(pack.rounds)
            for question in section.questions
        ]
        are_few = all(item.question.points < BONUS_SCALE for item in self.items)
        self.scale = BONUS_SCALE if pack.speed_bonus and are_few else 1
        self._controller = controller
        self._quiz = quiz = controller.quiz
        self._rng = rng
        if quiz.progress is None:
            quiz.progress, quiz.right_points = Progress(autopilot=autopilot), self.scale
        self.progress = quiz.progress
        self.progress.total = len(self.items)

    # What comes next

    @property
    def position(self) -> int | None:
        """Of the next question. Autopilot leaves out those that only a host could mark."""
        for position in range(self.progress.next, len(self.items)):
            question = self.items[position].question
            if not self.progress.autopilot or question.type != "buzzer" or question.right_answers:
                return position
        return None

    @property
    def action(self) -> Action:
        """What `advance` would do."""
        current, position = self._quiz.round, self.position
        if current.is_open:
            return "close"
        if current.question and not current.was_played and not current.is_skipped:
            return "open"
        if current.was_played and not current.is_skipped:
            if current.is_writing_bluffs:
                return "options"
            # The host's own buzzer question has no answer to show.
            if current.hidden and (current.prepared or current.type == "Question"):
                return "reveal"
            is_poll = current.prepared and current.prepared.kind == "poll"
            if self._quiz.slide == "round" and position is not None and not is_poll:
                return "standings"
        if position is None:
            return "finish"
        section, name, _question = self.items[position]
        return "title" if name and section != self.progress.titled else "question"

    @property
    def step(self) -> str:
        """Changes with every step. A command names it, so that two presses do not take two."""
        return f"{self._quiz.round.serial}.{self.progress.next}.{self.action}"

    # Moving

    def advance(self, now: float, withheld: Collection[str] = ()) -> None:
        """`withheld` has those whose bluffs may not be shown."""
        quiz, controller, position = self._quiz, self._controller, self.position or 0
        quiz.check_running()
        match self.action:
            case "title":
                quiz.slide, self.progress.titled = "title", self.items[position].section
            case "question":
                self._ask(position, now)
            case "open":
                controller.open(now)
            case "close":
                quiz.round.close(now)
                quiz.slide = "round"
            case "options":
                quiz.round = picking_round(quiz, withheld, self._rng)
                controller.open(now)
            case "reveal":
                controller.reveal(now)
            case "standings":
                quiz.slide = "scores"
            case "finish":
                controller.finish(now)

    def _ask(self, position: int, now: float) -> None:
        item = self.items[position]
        question = item.question
        if self.progress.autopilot:
            kind = "text" if question.type == "buzzer" else question.type
            is_quick = kind in ("choice", "true_false", "poll")
            default = AUTOPILOT_SECONDS if is_quick else AUTOPILOT_TYPING_SECONDS
            default = AUTOPILOT_BLUFF_SECONDS if kind == "bluff" else default
            question = replace(question, type=kind, seconds=question.seconds or default)
        prepared = Prepared.of(question, position, self._rng)
        prepared.section, prepared.speed_bonus = item.section_name, self.pack.speed_bonus
        # Its points stand from the first time, and everybody knows the answer.
        prepared.points *= 0 if position in self.progress.scored else self.scale
        round_type: Literal["Buzz", "Question"] = (
            "Buzz" if question.type == "buzzer" else "Question"
        )
        self._controller.next_round(round_type, question.text, question.seconds, now)
        self._quiz.round.prepared, self._quiz.round.number = prepared, position + 1
        self._quiz.round.bluffs = Bluffs() if question.type == "bluff" else None
        self._controller.open(now)
        self.progress.next, self.progress.titled = position + 1, item.section

    def skip(self, now: float) -> None:
        """Drops the question that is being asked, or else the one that comes next."""
        if self.action in ("open", "close", "options", "reveal"):
            self.go_to(self.progress.next, now)
            if self.position is not None:
                self.advance(now)
        elif self.position is not None:
            self.go_to(self.position + 1, now)

    def back(self, now: float) -> None:
        """One step. No points are taken back."""
        quiz, current, progress = self._quiz, self._quiz.round, self.progress
        quiz.check_running()
        is_live = (current.was_played or current.question) and not current.is_skipped
        if quiz.slide == "title":
            quiz.slide, progress.titled = self._resting_slide, None
        elif not is_live:
            self.go_to(max(0, progress.next - 1), now)
        elif quiz.slide != "round":
            quiz.slide = "round"
        elif not current.hidden:
            current.hidden = True
        else:
            self.go_to(current.prepared.position if current.prepared else progress.next, now)

    def go_to(self, position: int, now: float) -> None:
        """Makes that question the next. Answers that have no mark yet get none."""
        quiz = self._quiz
        quiz.check_running()
        if not 0 <= position <= len(self.items):
            raise RuleError("unknown_question")
        quiz.round.skip(now)
        if quiz.slide == "title":
            self.progress.titled = None
        quiz.slide, self.progress.next = self._resting_slide, position

    @property
    def _resting_slide(self) -> Literal["scores", "join"]:
        current = self._quiz.round
        return "scores" if current.was_played or current.number > 1 else "join"
