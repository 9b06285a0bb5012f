"""Finds a sheet's header, and what each column means."""

import re
import unicodedata
from collections import Counter
from itertools import takewhile
from string import ascii_lowercase

from msgspec import Struct

from buzzar.sheets.options import by_text, possible_places
from buzzar.sheets.table import Row, Sheet
from buzzar.sheets.words import HEADER_WORDS, NUMBERED_HEADER_WORDS, ROUND_HEADING, fold

MAX_ROWS_ABOVE_HEADER = 40
MAX_HEADER_LENGTH = 200
# More than a question can have, so that a seventh option is a problem and is not left out.
OPTIONS = [f"option{number}" for number in range(1, 10)]
WRONG_OPTIONS = [f"wrong{number}" for number in range(1, 10)]
# Several columns may have one of these meanings.
LISTS = ("also", "media", "number")
RANKS = {word: rank for rank, word in enumerate(HEADER_WORDS)}

# As in "Answer 1 - max 75 characters" and "Time Limit (sec)".
REMARK = re.compile(r"\s[-–—]\s|[(\[]")
NUMBERED = re.compile(
    r"(?P<before>\d)(?:st|nd|rd|th)?(?P<word>\D+)|(?P<stem>\D*)(?P<after>[1-9a-i])"
)
NUMBERING = re.compile(r"[#QqAa]?\d+(?:\.0|[.)])?")
NO_TITLE = re.compile(r"template|\A```", re.IGNORECASE)
CLASSQUIZ_COLUMNS = ["", "question", *OPTIONS[:4], "seconds", "answer"]
CLASSQUIZ_TITLE_ROW, CLASSQUIZ_FIRST_ROW = 5, 14


class Layout(Struct):
    # Each column's meaning, or "" if it has none.
    columns: list[str]
    # The header's row number. Questions come after it, so it is 0 if they start at the top.
    header: int = 0
    # In other sites' templates, a number as the right answer is always a position.
    is_template: bool = False
    title: str = ""


def find_layout(sheet: Sheet) -> Layout | None:
    """From its header, or from the fixed places of ClassQuiz's template."""
    for index, row in enumerate(sheet.rows[:MAX_ROWS_ABOVE_HEADER]):
        if columns := header_columns(row, sheet.rows[index + 1 : index + 20]):
            if row.number >= CLASSQUIZ_FIRST_ROW - 2 and (layout := classquiz_layout(sheet)):
                return layout if columns[1:8] == layout.columns[1:] else Layout(columns, row.number)
            if not is_template(row):
                columns = with_wrong_options(columns, row, sheet.rows[index + 1 : index + 20])
            return Layout(columns, row.number, is_template(row), title(sheet.rows[:index]))
    return classquiz_layout(sheet)


def header_columns(row: Row, below: list[Row]) -> list[str] | None:
    """None if the row is no header."""
    words = [header_word(cell) for cell in row.cells]
    # "Q" and "A" are a question and its answer, unless there is a "B".
    if "a" in words and "b" not in words:
        words[words.index("a")] = "answer"
    columns = [meaning(word) for word in words]
    if "question" not in columns:
        return None
    for at, word in enumerate(words):
        # Several columns that are all called "Answer" or "Wrong" are numbered from the left.
        kind = NUMBERED_HEADER_WORDS.get(word)
        if kind and (word not in HEADER_WORDS or words.count(word) > 1):
            names = OPTIONS if kind == "option" else WRONG_OPTIONS
            columns[at] = next((name for name in names if name not in columns), "")

    def preference(at: int) -> tuple[bool, int]:
        return is_numbering(below, at), RANKS.get(words[at], 0)

    for name in set(columns) - {"", *LISTS}:
        same = sorted((at for at, each in enumerate(columns) if each == name), key=preference)
        for at in same[1:]:
            columns[at] = ""
    return columns if {"answer", "type", OPTIONS[1]} & set(columns) else None


def with_wrong_options(columns: list[str], header: Row, below: list[Row]) -> list[str]:
    """Options after the right answer may be only the wrong ones. A number is then no position."""
    places = [at for at, name in enumerate(columns) if name in OPTIONS]
    if "answer" not in columns or not places or columns.index("answer") != places[0] - 1:
        return columns
    answer_at = places[0] - 1
    # After a plain "Answer", "Answer 2" may be another right one.
    if RANKS.get(header_word(header.cell(answer_at)), 0) >= RANKS["answer"]:
        return columns
    rows = [
        (row.cell(answer_at), {n: row.cell(at) for n, at in enumerate(places) if row.cell(at)})
        for row in below
    ]
    rows = [(answer, options) for answer, options in rows if answer and options]
    unnamed = sum(not possible_places(*row) for row in rows)
    is_apart = unnamed > max(1, len(rows) / 2) and not any(by_text(*row) for row in rows)
    if OPTIONS[0] in columns and not is_apart:
        return columns
    return [WRONG_OPTIONS[OPTIONS.index(name)] if name in OPTIONS else name for name in columns]


def header_word(cell: str) -> str:
    if len(cell) > MAX_HEADER_LENGTH:
        return ""
    cell = unicodedata.normalize("NFKC", cell)
    if cell.endswith("#") and meaning(fold(cell)) in ("", "question"):
        return "number"
    plain = cell.replace("(s)", "")
    words = map(fold, (plain, REMARK.split(plain)[0], REMARK.split(plain.partition("\n")[0])[0]))
    return next((word for word in words if meaning(word) or word in NUMBERED_HEADER_WORDS), "")


def meaning(word: str) -> str:
    if word in HEADER_WORDS:
        return HEADER_WORDS[word]
    if word in NUMBERED_HEADER_WORDS or not (found := NUMBERED.fullmatch(word)):
        return ""
    stem, label = found["word"] or found["stem"], found["before"] or found["after"]
    kind = "option" if stem in ("", "a") else NUMBERED_HEADER_WORDS.get(stem)
    number = int(label) if label.isdigit() else ascii_lowercase.index(label) + 1
    return f"{kind}{number}" if kind and number else ""


def is_numbering(rows: list[Row], column: int) -> bool:
    cells = [row.cell(column) for row in rows if row.cell(column) and len(row.filled) > 1]
    return all(map(NUMBERING.fullmatch, cells))


def is_template(header: Row) -> bool:
    def has(*starts: str) -> bool:
        cells = [fold(cell) for cell in header.cells]
        return all(any(cell.startswith(fold(start)) for cell in cells) for start in starts)

    is_kahoot_or_blooket = has("Answer 1", "Time limit (sec)", "Correct answer(s)")
    is_wayground = has("Question Text", "Question Type", "Option 1", "Correct Answer")
    return is_kahoot_or_blooket or is_wayground


def title(rows_above: list[Row]) -> str:
    first = rows_above[0].filled if rows_above else []
    if len(first) != 1 or NO_TITLE.search(first[0]) or ROUND_HEADING.match(first[0]):
        return ""
    return first[0]


def classquiz_layout(sheet: Sheet) -> Layout | None:
    above = {row.number: row for row in sheet.rows if row.number < CLASSQUIZ_FIRST_ROW}
    rows = [row for row in sheet.rows if row.number >= CLASSQUIZ_FIRST_ROW and row.cell(1)]
    title_row = above.get(CLASSQUIZ_TITLE_ROW)
    if not title_row or len(title_row.cells) != 3:
        return None
    fitting = sum(row.cell(6)[:1].isdigit() and row.cell(7)[:1].isdigit() for row in rows)
    if fitting * 2 <= len(rows):
        return None
    return Layout(CLASSQUIZ_COLUMNS, CLASSQUIZ_FIRST_ROW - 1, True, title_row.cells[2])


def two_column_layout(sheet: Sheet) -> Layout | None:
    """Questions and their answers without a header. They may be numbered, and have a title."""
    rows = [row for row in sheet.rows if len(row.filled) > 1]
    # As in "Round 1" beside "Music".
    rows = [row for row in rows if row.filled[2:] or not is_round_label(row.filled[0])]
    counts = Counter(at for row in rows for at, cell in enumerate(row.cells) if cell)
    used = sorted(at for at, count in counts.items() if count == len(rows) or count * 4 > len(rows))
    columns = [""] * (max(used, default=0) + 1)
    if used and is_numbering(rows, used[0]):
        columns[used.pop(0)] = "number"
    if len(used) != 2 or len(rows) * 2 < len(sheet.rows):
        return None
    # The answers may come first.
    question, answer = sorted(used, key=lambda at: -sum(is_asking(row.cell(at)) for row in rows))
    is_scores = meaning(header_word(rows[0].cell(answer))) == "points"
    # In a list of questions, a comma may follow their first words: "In 1969, who landed?"
    is_split = question > answer and all(row.cell(question)[:1].islower() for row in rows)
    if (is_scores and not is_asking(rows[0].cell(question))) or (is_split and sheet.is_csv):
        return None
    columns[question], columns[answer] = "question", "answer"
    above = list(takewhile(lambda row: is_remark(row.filled), sheet.rows))
    header = above[-1].number if above else 0
    # A header in words that are not known, such as "Term" and "Definition".
    first, *asked = (row.cell(question) for row in rows)
    if first.isalpha() and first.isascii() and len(asked) > 1 and all(map(is_asking, asked)):
        header = rows[0].number
    return Layout(columns, header, title=title(above))


def is_round_label(text: str) -> bool:
    """As in "Round 1" or "Round 1 questions"."""
    found = ROUND_HEADING.match(text)
    rest = fold(text[found.end() :]) if found else ""
    return bool(found) and (not rest or meaning(rest) == "question")


def is_asking(text: str) -> bool:
    return text.endswith(("?", "？"))


def is_remark(cells: list[str]) -> bool:
    return len(cells) == 1 and not is_asking(cells[0])
