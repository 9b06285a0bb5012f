"""A pack's question as one round asks it: how its answers are read, worded and judged."""

import re
from decimal import Decimal
from random import Random
from string import ascii_uppercase as LETTERS

from msgspec import Struct
from msgspec.structs import replace

from buzzar.rules.bluff_text import shown_form
from buzzar.rules.errors import RuleError
from buzzar.rules.matching import judge_text
from buzzar.rules.numbers import DecimalSign, read_number, stored_form
from buzzar.rules.pack import FALSE, KINDS_WITH_OPTIONS, TRUE, Kind, Question
from rooms.spellings import answer_key

# The speed bonus of a question without a time limit runs out after this long.
UNTIMED_BONUS_SECONDS = 30
YES_AND_NO = {"t": 0, "yes": 0, "y": 0, "f": 1, "no": 1, "n": 1}


class Prepared(Struct, omit_defaults=True):
    """An answer that picks options is stored as their letters: "B", or "C A B" for an order."""

    # Among all the pack's questions, from 0.
    position: int
    kind: Kind
    # The name of its round in the pack.
    section: str = ""
    # As they are shown. `right` has their indexes, for `order` in the right order.
    options: list[str] = []
    right: list[int] = []
    needs_all: bool = False
    answers: list[str] = []
    tolerance: str = ""
    closest: bool = False
    points: int = 0
    speed_bonus: bool = False
    explanation: str = ""
    picture: str = ""
    audio: str = ""
    # A `bluff` has these, and no options, until its bluffs are written.
    decoys: list[str] = []

    @classmethod
    def of(cls, question: Question, position: int, rng: Random) -> "Prepared":
        """It takes only the fields that the question's type uses."""
        new = cls(position, question.type, explanation=question.explanation)
        new.picture, new.audio = question.picture, question.audio
        new.points = 0 if question.type == "poll" else question.points
        if question.type == "true_false":
            return replace(new, options=[TRUE, FALSE], right=[int(question.answers != [TRUE])])
        if question.type not in KINDS_WITH_OPTIONS:
            new.answers, new.decoys = question.right_answers, question.decoys
            if question.type == "number":
                new.answers = new.answers[:1]
                new.tolerance, new.closest = question.tolerance, question.closest
            return new
        shown = list(range(len(question.options)))
        if question.shuffle or question.type == "order":
            rng.shuffle(shown)
        new.options = [question.options[index] for index in shown]
        if question.type == "order":
            new.right = [shown.index(index) for index in range(len(shown))]
        elif question.type == "choice":
            new.right = [place for place, index in enumerate(shown) if index in question.right]
            new.needs_all = question.needs_all
        return new

    @property
    def is_typed(self) -> bool:
        return self.kind in ("text", "number") or (self.kind == "bluff" and not self.options)

    @property
    def right_answers(self) -> list[str]:
        if self.kind == "bluff":
            return self.answers[:1]
        return [self.options[index] for index in self.right] or self.answers

    # Reading and wording answers

    def read_answer(self, text: str, choices: list[int] | None, decimal_sign: DecimalSign) -> str:
        """The form to store. Without `choices`, the text may name options."""
        if self.kind == "number":
            if (number := read_number(text, decimal_sign)) is None:
                raise RuleError("not_a_number")
            return stored_form(number)
        if not self.options:
            return text
        text = shown_form(text) if self.kind == "bluff" else text
        picked = self._options_in(text) if choices is None else choices
        max_picks = len(self.options) if self.needs_all or self.kind == "order" else 1
        min_picks = len(self.options) if self.kind == "order" else 1
        known = set(picked) & {index for index, option in enumerate(self.options) if option}
        if not min_picks <= len(known) == len(picked) <= max_picks:
            raise RuleError("incomplete_order" if self.kind == "order" else "unknown_option")
        return " ".join(LETTERS[each] for each in (picked if min_picks > 1 else sorted(picked)))

    def _options_in(self, text: str) -> list[int]:
        if (whole := self._option_named(text)) >= 0:
            return [whole]
        has_commas = re.search("[,;]", text)
        parts = re.split("[,;]", text) if has_commas else text.split()
        return [self._option_named(part.strip()) for part in (parts if len(parts) > 1 else text)]

    def _option_named(self, text: str) -> int:
        """An option's own text goes before a letter or a number. -1 if it names none."""
        count, key = len(self.options), answer_key(text)
        names = {str(index + 1): index for index in range(count)}
        names |= {letter.lower(): index for index, letter in enumerate(LETTERS[:count])}
        names |= YES_AND_NO if self.kind == "true_false" else {}
        names |= {answer_key(option): index for index, option in enumerate(self.options)}
        return self.options.index(text) if text in self.options else names.get(key, -1)

    def choices(self, answer: str) -> list[int]:
        return [LETTERS.index(letter) for letter in answer.split()] if self.options else []

    def describe(self, answer: str) -> str:
        between = " → " if self.kind == "order" else " + "
        picked = [self.options[index] for index in self.choices(answer)]
        return between.join(picked) if picked else answer

    # Marking

    def judge(self, answers: set[str]) -> dict[str, bool | None]:
        """None for those that only the host can judge."""
        if self.kind == "text":
            return {answer: judge_text(answer, self.answers) for answer in answers}
        if self.kind == "number":
            off_by = {answer: abs(Decimal(answer) - Decimal(self.answers[0])) for answer in answers}
            allowed = abs(Decimal(self.tolerance or 0))
            if self.closest:
                allowed = min(off_by.values(), default=allowed)
            return {answer: distance <= allowed for answer, distance in off_by.items()}
        if self.kind == "order" or self.needs_all:
            return {answer: self.choices(answer) == self.right for answer in answers}
        return {answer: self.choices(answer)[0] in self.right for answer in answers}

    def points_after(self, elapsed: float, seconds: int) -> int:
        """For a right answer that came so many seconds into a question with that time limit."""
        left = 1 - elapsed / (seconds or UNTIMED_BONUS_SECONDS) if self.speed_bonus else 0
        return self.points + round(self.points * min(max(left, 0), 1))
