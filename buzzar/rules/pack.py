"""A prepared quiz: named rounds of questions with their answers.

This is a stored format. A new field needs a default, and any other change a new `VERSION`.
"""

from collections.abc import Iterator
from decimal import Decimal
from typing import Annotated, Literal

from msgspec import Meta, Struct

VERSION = 1

MAX_QUESTIONS = 1000
MAX_ROUNDS = 100
MIN_OPTIONS, MAX_OPTIONS = 2, 6
MAX_ANSWERS = 20
TITLE_LENGTH = 60
TEXT_LENGTH = 500
OPTION_LENGTH = 200
BLUFF_LENGTH = 60
MAX_SECONDS = 3600
MAX_POINTS = 10_000

Kind = Literal["choice", "true_false", "text", "number", "order", "buzzer", "poll", "bluff"]
KINDS_WITH_OPTIONS = ("choice", "order", "poll")
TRUE, FALSE = "true", "false"

Title = Annotated[str, Meta(max_length=TITLE_LENGTH)]
Text = Annotated[str, Meta(max_length=TEXT_LENGTH)]
Option = Annotated[str, Meta(max_length=OPTION_LENGTH)]
Answers = Annotated[list[Option], Meta(max_length=MAX_ANSWERS)]
Id = Annotated[str, Meta(pattern=r"^[0-9a-z]{0,32}\Z")]

# Why a question cannot be asked yet. The editor saves it all the same.
Problem = Literal[
    "no_text",
    "too_few_options",
    "empty_option",
    "equal_options",
    "no_answer",
    "not_a_number",
    "too_long_for_bluff",
]


class Question(Struct, omit_defaults=True):
    # Unique in its pack.
    id: Id = ""
    type: Kind = "choice"
    text: Text = ""
    # Those of an `order` question stand in the right order. Those of a `bluff` are its decoys.
    options: Annotated[list[Option], Meta(max_length=MAX_OPTIONS)] = []
    # For `choice`: the right options' indexes. Any of them counts, unless it needs all.
    right: Annotated[list[Annotated[int, Meta(ge=0)]], Meta(max_length=MAX_OPTIONS)] = []
    needs_all: bool = False
    shuffle: bool = False
    # For `text` and `buzzer`, the accepted answers. For `true_false`, TRUE or FALSE. For `number`,
    # one number with a decimal point and no grouping. For `bluff`, the true answer as it is
    # shown, and then other ways to say it.
    answers: Answers = []
    # For `number`: how far off is still right, in the same form. Or the closest wins.
    tolerance: Option = ""
    closest: bool = False
    # 0 leaves it open until the host closes it.
    seconds: Annotated[int, Meta(ge=0, le=MAX_SECONDS)] = 0
    points: Annotated[int, Meta(ge=0, le=MAX_POINTS)] = 1
    explanation: Text = ""
    # Ids of uploaded media.
    picture: Id = ""
    audio: Id = ""
    # Files that a sheet names, and that the host has yet to add.
    missing_media: Annotated[list[Option], Meta(max_length=2)] = []
    # What was typed as `answers` for another type. The editor restores it if the type changes back.
    other_answers: dict[Literal["true_false", "text", "number"], Answers] = {}

    @property
    def right_answers(self) -> list[str]:
        """As texts, in the options' order."""
        if self.type == "choice":
            return [option for index, option in enumerate(self.options) if index in self.right]
        if self.type == "order":
            return self.options
        return [] if self.type == "poll" else [each for each in self.answers if each.strip()]

    @property
    def decoys(self) -> list[str]:
        """False answers for a Bluff question that has too few from its players."""
        return [each for each in self.options if each.strip()] if self.type == "bluff" else []

    @property
    def problem(self) -> Problem | None:
        if not (self.text.strip() or self.picture or self.audio):
            return "no_text"
        if self.type in KINDS_WITH_OPTIONS:
            options = [option.strip() for option in self.options]
            if len(options) < MIN_OPTIONS:
                return "too_few_options"
            if not all(options):
                return "empty_option"
            if len(set(options)) < len(options):
                return "equal_options"
        answers = self.right_answers
        if self.type == "true_false" and answers not in ([TRUE], [FALSE]):
            return "no_answer"
        if not answers and self.type not in ("poll", "buzzer"):
            return "no_answer"
        if self.type == "number" and not all(map(is_number, [answers[0], self.tolerance or "0"])):
            return "not_a_number"
        # An option that no player could have written would stand out.
        if self.type == "bluff" and max(map(len, [answers[0], *self.decoys])) > BLUFF_LENGTH:
            return "too_long_for_bluff"
        return None


class PackRound(Struct, omit_defaults=True):
    id: Id = ""
    # A round without a name gets no title slide.
    name: Title = ""
    questions: Annotated[list[Question], Meta(max_length=MAX_QUESTIONS)] = []


class PackContent(Struct, omit_defaults=True):
    title: Title = ""
    description: Text = ""
    # A right answer earns up to twice its points, the more the sooner it came.
    speed_bonus: bool = False
    rounds: Annotated[list[PackRound], Meta(max_length=MAX_ROUNDS)] = []

    def questions(self) -> Iterator[Question]:
        for pack_round in self.rounds:
            yield from pack_round.questions


def is_number(text: str) -> bool:
    """Whether it is in the stored form."""
    whole, _, fraction = text.removeprefix("-").partition(".")
    digits = whole + fraction
    return digits.isascii() and digits.isdigit() and Decimal(text).is_finite()
