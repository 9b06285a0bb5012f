"""Turns one row into a question, or says why it cannot."""

import re
from collections.abc import Callable
from typing import cast

from msgspec import Struct

from buzzar.rules import pack
from buzzar.rules.numbers import stored_form
from buzzar.rules.pack import Kind, Question
from buzzar.sheets import numbers, shorthand
from buzzar.sheets.layouts import OPTIONS, WRONG_OPTIONS
from buzzar.sheets.options import Options, Places, by_position, possible_places
from buzzar.sheets.words import ALL_TRUTH_WORDS, TRUTH_WORDS, TYPE_WORDS, fold

# A row's cells by their columns' meanings. `extra` has those that belong to no column.
Fields = dict[str, str]

FORMULA_ERROR = re.compile(
    r"#(?:N/A|NV|(?:REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC|ERROR|BEZUG|WERT|ZAHL)!|NAME\?)|Err:5\d\d"
)
NOTHING = ("", "-", "–", "—")
MAX_MEDIA = 2
MAX_QUOTED_LENGTH = 60


class Fix(Struct):
    """A text for the bad cell, which the host can pick with one tap."""

    label: str
    value: str


class RowError(Exception):
    """`code` is a key of `messages.MESSAGES`, and `field` is the meaning of the bad cell."""

    def __init__(
        self, code: str, field: str, fixes: list[Fix] | None = None, **params: str | int
    ) -> None:
        super().__init__(code)
        self.code = code
        self.field = field
        self.fixes = fixes or []
        self.params = {name: shortened(str(value)) for name, value in params.items()}


class Conventions(Struct):
    """What the sheet as a whole says about a cell that could be read in two ways."""

    is_template: bool = False
    # See `options.possible_places`.
    answer_style: str = ""
    decimal_mark: str = ""
    may_count_from_zero: bool = False


def read_question(fields: Fields, sheet: Conventions, value: float | None = None) -> Question:
    """`value` is the number that the answer's cell stores. Raises RowError."""
    for name, cell in fields.items():
        if FORMULA_ERROR.fullmatch(cell):
            raise RowError("formula_error", name, cell=cell)
    if extra := fields.get("extra"):
        raise RowError("extra_cells", "extra", cell=extra)
    if not fields.get("question"):
        raise RowError("no_text", "question")
    fields = shorthand.expanded(fields)
    question = Question(
        text=limited(fields["question"], "question", pack.TEXT_LENGTH),
        explanation=limited(fields.get("explanation", ""), "explanation", pack.TEXT_LENGTH),
        seconds=amount(fields, "seconds", numbers.read_seconds, pack.MAX_SECONDS, default=0),
        points=amount(fields, "points", numbers.read_points, pack.MAX_POINTS, default=1),
        missing_media=media_names(fields.get("media", "")),
    )
    options = read_options(fields)
    if not options and TYPE_WORDS.get(fold(fields.get("type") or "choice")) == "choice":
        question.text, options = shorthand.inline_options(question.text, fields.get("answer", ""))
    kind = read_type(fields, options, sheet, value)
    question.needs_all, question.closest = kind == "all", kind == "closest"
    question.type = cast(Kind, {"all": "choice", "closest": "number"}.get(kind, kind))
    if question.type in pack.KINDS_WITH_OPTIONS:
        set_options(question, fields, options, sheet)
    elif question.type == "bluff":
        set_bluff(question, fields, options)
    elif question.type == "true_false":
        question.answers = [read_truth(fields.get("answer", ""), options, sheet)]
    else:
        question.answers = accepted_answers(fields, options, sheet)
        if question.type == "number" and question.answers:
            set_number(question, fields.get("tolerance", ""), sheet, value)
    if question.problem:
        raise RowError(question.problem, "answer")
    return question


def shortened(text: str) -> str:
    return text if len(text) <= MAX_QUOTED_LENGTH else f"{text[:MAX_QUOTED_LENGTH]}…"


def limited(text: str, field: str, limit: int) -> str:
    if len(text) > limit:
        raise RowError("too_long", field, cell=text, length=len(text), limit=limit)
    return text


def split(cell: str) -> list[str]:
    """A cell such as |x| or || is one text."""
    parts = [part.strip() for part in cell.split("|")]
    return parts if all(parts) else [cell] if cell else []


def amount(
    fields: Fields, name: str, read: Callable[[str], int | None], limit: int, default: int
) -> int:
    if (cell := fields.get(name, "")) in NOTHING:
        return default
    if (number := read(cell)) is None or not 0 <= number <= limit:
        raise RowError(f"bad_{name}", name, cell=cell, limit=limit)
    return number


def media_names(cell: str) -> list[str]:
    names = [] if cell in NOTHING else split(cell)
    if len(names) > MAX_MEDIA:
        raise RowError("too_many_media", "media")
    # Of a path or a link, only the file's name is of use.
    names = [re.split(r"[/\\]", name.partition("?")[0].rstrip("/"))[-1] or name for name in names]
    return [name[-pack.OPTION_LENGTH :] for name in names]


def read_options(fields: Fields) -> Options:
    """A single column may hold them all."""
    options = {place: fields[name] for place, name in enumerate(OPTIONS) if fields.get(name)}
    if list(options) == [0] and OPTIONS[1] not in fields:
        separator = next((each for each in "|\n;,；、，" if each in options[0]), ",")
        options = dict(enumerate(filter(None, map(str.strip, options[0].split(separator)))))
    # The answer may repeat an option with its label, which then names it by letter and text.
    return shorthand.without_labels(options)


def wrong_options(fields: Fields) -> list[str]:
    return [fields[name] for name in WRONG_OPTIONS if fields.get(name)]


def read_type(fields: Fields, options: Options, sheet: Conventions, value: float | None) -> str:
    """A key of `words.TYPES`, but never `open`."""
    answer = fields.get("answer", "")
    if (cell := fields.get("type", "")) not in NOTHING:
        if not (kind := TYPE_WORDS.get(fold(cell))):
            raise RowError("unknown_type", "type", cell=cell)
        if kind == "open":
            return "text" if answer or options else "buzzer"
        return kind
    if options or wrong_options(fields):
        return "choice"
    if "answer" not in fields:
        return "buzzer"
    if fold(answer) in TRUTH_WORDS:
        return "true_false"
    # What a keypad cannot give back as it is written, such as 007 or +44, stays a text.
    is_number = len(numbers.possible_numbers(answer, value, sheet.decimal_mark)) == 1
    is_plain = is_number and not re.match(r"0\d|\+|.*[eE]", answer) and not fields.get("also")
    return "number" if is_plain or fields.get("tolerance") else "text"


def set_options(question: Question, fields: Fields, options: Options, sheet: Conventions) -> None:
    answer = fields.get("answer", "")
    if not options and (wrong := wrong_options(fields)) and answer:
        # The right one always stands first in such a sheet. Sorting hides that.
        options = dict(enumerate(sorted([answer, *wrong], key=str.casefold)))
        sheet, question.shuffle = Conventions(answer_style="text"), True
    elif not options and question.type == "order":
        options, answer = dict(enumerate(split(answer))), ""
    elif not answer and wrong_options(fields):
        raise RowError("no_answer", "answer")
    elif "answer" not in fields and question.type == "choice":
        answer, options = shorthand.starred_options(options)
    check_options(options)
    question.options = list(options.values())
    if question.type == "choice":
        places = right_places(answer, options, sheet, in_order=False)
        question.right = [index for index, place in enumerate(options) if place in places]
    elif question.type == "order" and answer:
        places = right_places(answer, options, sheet, in_order=True)
        question.options = [options[place] for place in places]
    elif answer not in NOTHING:
        raise RowError("poll_with_answer", "answer")


def set_bluff(question: Question, fields: Fields, options: Options) -> None:
    """Options and wrong answers are its decoys, but for one that the answer names by its letter."""
    answer = fields.get("answer", "")
    styles = possible_places(answer, options)
    places = styles.get("name") or styles.get("letter") or ()
    if len(places) == 1 and "text" not in styles and min(map(len, options.values())) > 1:
        answer = options[places[0]]
    question.answers = accepted_answers(
        {"answer": answer, "also": fields.get("also", "")}, {}, Conventions()
    )
    if question.answers:
        limited(question.answers[0], "answer", pack.BLUFF_LENGTH)
    cells = [(OPTIONS[min(place, len(OPTIONS) - 1)], text) for place, text in options.items()]
    cells += [(name, text) for name in WRONG_OPTIONS for text in split(fields.get(name, ""))]
    for name, text in cells:
        if text not in (*question.answers, *question.options):
            question.options.append(limited(text, name, pack.BLUFF_LENGTH))
        if len(question.options) > pack.MAX_OPTIONS:
            raise RowError("too_many_options", name, limit=pack.MAX_OPTIONS)


def check_options(options: Options) -> None:
    if len(options) < pack.MIN_OPTIONS:
        raise RowError("too_few_options", OPTIONS[1 if 0 in options else 0])
    if len(options) > pack.MAX_OPTIONS:
        raise RowError("too_many_options", OPTIONS[pack.MAX_OPTIONS], limit=pack.MAX_OPTIONS)
    seen = set()
    for place, option in options.items():
        if limited(option, OPTIONS[place], pack.OPTION_LENGTH) in seen:
            raise RowError("equal_options", OPTIONS[place], cell=option)
        seen.add(option)


def right_places(cell: str, options: Options, sheet: Conventions, *, in_order: bool) -> Places:
    found = possible_places(cell, options)
    if in_order:
        found = {style: places for style, places in found.items() if len(places) == len(options)}
    else:
        found = {style: tuple(sorted(places)) for style, places in found.items()}
    if sheet.is_template and by_position(cell):
        found = {style: places for style, places in found.items() if style == "position"}
    if sheet.may_count_from_zero and "position" in found:
        later = tuple(place + 1 for place in found["position"])
        found |= {"from zero": later} if set(later) <= set(options) else {}
    if sheet.answer_style in found and "from zero" not in found:
        return found[sheet.answer_style]
    results = list(dict.fromkeys(found.values()))
    if len(results) == 1:
        return results[0]

    def fix(places: Places) -> Fix:
        letters = {chr(ord("A") + place): options[place] for place in places}
        label = ", ".join(f"{letter}) {text}" for letter, text in letters.items())
        return Fix(label, ", ".join(f"Option {letter}" for letter in letters))

    if results:
        fixes = [fix(places) for places in results]
        first, second = fixes[0].label, fixes[1].label
        params = {"first": first, "second": second, "one": fixes[0].value, "other": fixes[1].value}
        raise RowError("ambiguous_answer", "answer", fixes, cell=cell, **params)
    if in_order:
        raise RowError("bad_order", "answer", cell=cell)
    fixes = [fix((place,)) for place in options]
    raise RowError("no_such_option" if cell else "no_answer", "answer", fixes, cell=cell)


def read_truth(cell: str, options: Options, sheet: Conventions) -> str:
    if options and (fold(cell) not in ALL_TRUTH_WORDS or by_position(cell)):
        places = right_places(cell, options, sheet, in_order=False)
        cell = ", ".join(options[place] for place in places)
    word = fold(re.sub(r"[.,]0\Z", "", cell))
    if word not in ALL_TRUTH_WORDS:
        fixes = [Fix(each, each) for each in ("TRUE", "FALSE")]
        raise RowError("not_true_or_false" if cell else "no_answer", "answer", fixes, cell=cell)
    return ALL_TRUTH_WORDS[word]


def accepted_answers(fields: Fields, options: Options, sheet: Conventions) -> list[str]:
    """Templates list them in the option columns."""
    answer = fields.get("answer", "")
    if options and sheet.is_template and by_position(answer):
        answer = ""
    elif answer and ((options and not sheet.is_template) or wrong_options(fields)):
        raise RowError("unused_options", "type")
    written = [*split(answer), *options.values(), *split(fields.get("also", ""))]
    written = [limited(each, "answer", pack.OPTION_LENGTH) for each in written]
    answers = list(
        dict.fromkeys(part for each in written for part in shorthand.with_accepted(each))
    )
    if len(answers) > pack.MAX_ANSWERS:
        raise RowError("too_many_answers", "answer", limit=pack.MAX_ANSWERS)
    return answers


def set_number(question: Question, tolerance: str, sheet: Conventions, value: float | None) -> None:
    answer, *margin = re.split(r"±|\+/?-(?=.)", " | ".join(question.answers), maxsplit=1)
    question.answers = [read_number(numbers.without_unit(answer.strip()), "answer", sheet, value)]
    if (cell := (margin[0] if margin else tolerance).lstrip("±+/- ")) not in NOTHING:
        # 10% of the answer is not 10.
        is_relative = "%" in cell and "%" not in answer
        cell = cell if is_relative else numbers.without_unit(cell)
        question.tolerance = read_number(cell, "answer" if margin else "tolerance", sheet, None)


def read_number(cell: str, field: str, sheet: Conventions, value: float | None) -> str:
    possible = numbers.possible_numbers(cell, value, sheet.decimal_mark)
    if not possible:
        raise RowError("not_a_number", field, cell=cell)
    if len(possible) > 1:
        # A fourth decimal cannot be a group of thousands.
        small, large = sorted(possible, key=abs)
        fixes = [Fix(stored_form(small), f"{small}0"), Fix(str(large), str(large))]
        raise RowError(
            "ambiguous_number", field, fixes, cell=cell, one=f"{small}0", other=str(large)
        )
    return stored_form(possible[0])
