"""Sorts a sheet's rows into questions and everything else, and finds each question's round."""

import re
from collections.abc import Iterator
from itertools import pairwise

from msgspec import Struct

from buzzar.rules.pack import TITLE_LENGTH
from buzzar.sheets.layouts import (
    NUMBERING,
    OPTIONS,
    WRONG_OPTIONS,
    Layout,
    header_columns,
    header_word,
    is_asking,
    is_remark,
    is_round_label,
)
from buzzar.sheets.questions import Fields
from buzzar.sheets.table import Row, Sheet
from buzzar.sheets.words import HEADER_WORDS, MINUTES, ROUND_HEADING, fold

# A row without any of these is no question. Templates come with numbers and seconds filled in.
CONTENT = ("question", "answer", "explanation", "media", "extra", *OPTIONS, *WRONG_OPTIONS)
SHARED_BY_MERGING = ("type", "seconds", "points", "tolerance", "media")
# Wayground's template describes its columns in the row below the header.
WAYGROUND_REMARK = "Text of the question"
# A line across the sheet, or the fence that a chat program puts around a table.
RULE = re.compile(r"[-=_*:—–\s]+|```\w*")

# A lone "m" may be a part of "mm:ss" or "m:ss".
IN_MINUTES = re.compile(rf"(?<![^\W_])(?!m\b)(?:{MINUTES})(?![^\W_]|:\w)", re.IGNORECASE)
MAX_NAME_WORDS = 2
PLAIN_NUMBER = re.compile(r"[\d.,]+")
FIRST_NUMBER = re.compile(r"[#Qq]?1(?:\.0|[.)])?")


class QuestionRow(Struct):
    number: int
    fields: Fields
    # What the answer's cell stores, if that is a number.
    value: float | None = None


def question_rows(sheet: Sheet, layout: Layout, skipped: list[int]) -> Iterator[QuestionRow]:
    """Adds to `skipped` the numbers of the other rows, if they hold text that is not used."""
    columns = layout.columns
    header = next((row for row in sheet.rows if row.number == layout.header), None)
    last_above = layout.header - bool(header and header_columns(header, []))
    round_name = ""
    headings = placed_headings(sheet, layout, header)
    in_minutes = counts_minutes(header, columns)
    for row in with_merged_cells(sheet, columns):
        if all(map(RULE.fullmatch, row.filled)):
            continue
        if is_round_heading(row) or row.number in headings:
            round_name = row.filled[0]
        elif row.number != layout.header and (name := heading_in_cells(row, columns)):
            round_name = name
        elif row.number <= last_above and row.filled != [layout.title]:
            skipped.append(row.number)
        elif row.number <= layout.header:
            continue
        elif header and (repeated := repeated_header(row, header, layout)):
            columns, in_minutes = repeated, counts_minutes(row, repeated)
        else:
            fields = read_fields(row, columns, sheet, layout)
            if in_minutes and PLAIN_NUMBER.fullmatch(fields["seconds"]):
                fields["seconds"] += " min"
            round_name = fields["round"] = fields.get("round") or round_name
            if layout.is_template and fields.get("question", "").startswith(WAYGROUND_REMARK):
                continue
            if any(fields.get(name) for name in CONTENT):
                value = row.values.get(columns.index("answer")) if "answer" in columns else None
                yield QuestionRow(row.number, fields, value)
            elif any(cell != round_name and not NUMBERING.fullmatch(cell) for cell in row.filled):
                skipped.append(row.number)


def with_merged_cells(sheet: Sheet, columns: list[str]) -> Iterator[Row]:
    """A merged question or answer is not repeated, since its rows are not separate questions."""
    shared = [at for at, name in enumerate(columns) if name in SHARED_BY_MERGING]
    last_rows = {(row, column): last for row, column, last in sheet.merges}
    carried: dict[int, tuple[str, int]] = {}
    for row in sheet.rows:
        cells = row.cells
        for at in shared:
            text, last = carried.get(at, ("", 0))
            if (row.number, at) in last_rows:
                carried[at] = row.cell(at), last_rows[row.number, at]
            elif row.number <= last and not is_round_heading(row):
                cells = cells + [""] * (at + 1 - len(cells))
                cells[at] = text
        yield Row(row.number, cells, row.values)


def is_round_heading(row: Row) -> bool:
    first, *others = row.filled
    return not others and bool(ROUND_HEADING.match(first)) and "?" not in first


def heading_in_cells(row: Row, columns: list[str]) -> str:
    """The name in a row such as "Round 1", "Music", "Answers", or "" if it is no such row."""
    label, *others = row.filled
    at = row.cells.index(label)
    if not is_round_label(label) or columns[at : at + 1] not in (["question"], ["number"]):
        return ""
    names = [
        cell for cell in others if HEADER_WORDS.get(header_word(cell)) not in ("question", "answer")
    ]
    return "" if names[1:] or any(map(is_asking, names)) else ": ".join([label, *names])


def placed_headings(sheet: Sheet, layout: Layout, header: Row | None) -> set[int]:
    """The rows with only a round's name, known by a header or a question 1 that follows."""

    def starts_round(row: Row) -> bool:
        if header and len(header.filled) > 1 and row.cells == header.cells:
            return True
        return "number" in layout.columns and bool(
            FIRST_NUMBER.fullmatch(row.cell(layout.columns.index("number")))
        )

    def is_name(row: Row) -> bool:
        text = row.filled[0]
        if not is_remark(row.filled) or len(text) > TITLE_LENGTH or NUMBERING.fullmatch(text):
            return False
        # It may also be the round's last question, without its answer.
        is_set_apart = row.number - 1 not in numbers or not row.cell(
            layout.columns.index("question")
        )
        return is_set_apart or len(text.split()) <= MAX_NAME_WORDS

    numbers = {row.number for row in sheet.rows}
    found = {
        row.number for row, below in pairwise(sheet.rows) if is_name(row) and starts_round(below)
    }
    # Above the only round, it is the quiz's title.
    return found if max(found, default=0) > layout.header and not layout.is_template else set()


def counts_minutes(header: Row | None, columns: list[str]) -> bool:
    if not header or "seconds" not in columns:
        return False
    # A remark may mention both, as in "Seconds (max. 2 min)".
    name = header.cell(columns.index("seconds"))
    return bool(IN_MINUTES.search(name)) and not re.search(r"\d|se[ckg]|秒", name, re.IGNORECASE)


def repeated_header(row: Row, header: Row, layout: Layout) -> list[str] | None:
    """Each round may have a header of its own."""
    if row.cells == header.cells:
        return layout.columns
    if "question" not in layout.columns:
        return None
    name = header.cell(layout.columns.index("question"))
    is_alike = name and any(
        len(cell) == len(name) and fold(cell) == fold(name) for cell in row.cells
    )
    return header_columns(row, []) if is_alike else None


def read_fields(row: Row, columns: list[str], sheet: Sheet, layout: Layout) -> Fields:
    fields: Fields = {}
    for at, name in enumerate(columns):
        if name not in ("", "number"):
            fields[name] = " | ".join(filter(None, (fields.get(name), row.cell(at))))
    beyond = [cell for cell in row.cells[len(columns) :] if cell]
    if layout.is_template:
        # Blooket marks a typed answer in a column without a header.
        if "typing" in map(str.lower, row.cells[8:]):
            fields["type"] = "text"
    elif beyond and (sheet.is_csv or not layout.header):
        fields["extra"] = " | ".join(beyond)
    return fields
