"""Reads all sheets of a file into questions and problems. Every row is accounted for."""

from itertools import groupby
from pathlib import PurePath

import msgspec
from msgspec import Struct

from buzzar.rules import pack
from buzzar.rules.numbers import readings
from buzzar.rules.pack import PackRound, Question
from buzzar.sheets.files import read_file
from buzzar.sheets.layouts import Layout, find_layout, two_column_layout
from buzzar.sheets.options import may_count_from_zero, usual_style
from buzzar.sheets.questions import (
    Conventions,
    Fields,
    Fix,
    RowError,
    limited,
    read_options,
    read_question,
    shortened,
)
from buzzar.sheets.rows import QuestionRow, question_rows
from buzzar.sheets.shorthand import may_be_several
from buzzar.sheets.table import MAX_COLUMNS, Sheet, SheetError, SizeCheck, clean, column_letter


class Draft(Struct):
    """A file's cells, and what the host has said about them. The import page keeps it."""

    name: str
    sheets: list[Sheet]
    # Columns that the host picked, by the sheet's index. Without any, the sheet is left out.
    layouts: dict[int, Layout] = {}
    # By the sheet's index and the row's number.
    corrections: dict[int, dict[int, Fields]] = {}


class Message(Struct):
    # A key of `messages.MESSAGES`.
    code: str
    params: dict[str, str] = {}


class Entry(Struct, omit_defaults=True):
    """A row, with either its question or its problem."""

    sheet: int
    row: int
    round: str = ""
    question: Question | None = None
    problem: Message | None = None
    # For correcting it: its cells, the bad one among them, and texts to offer for that.
    fields: Fields = {}
    field: str = ""
    fixes: list[Fix] = []


class Reading(Struct):
    title: str
    # One for each sheet. It is None if the sheet was not read.
    layouts: list[Layout | None]
    entries: list[Entry] = []
    # What was left out, or deserves a look, without being a problem.
    notes: list[Message] = []

    def rounds(self) -> list[PackRound]:
        good = [(entry.round, entry.question) for entry in self.entries if entry.question]
        return [
            PackRound(name=name, questions=[question for _name, question in pairs])
            for name, pairs in groupby(good, lambda pair: pair[0])
        ]


def read_upload(data: bytes, name: str) -> tuple[Draft, Reading]:
    """Raises SheetError."""
    draft = Draft(name, [sheet for sheet in read_file(data, name) if sheet.rows])
    return draft, read_draft(draft)


def read_returned_draft(encoded: bytes) -> Reading:
    """It comes from a browser, so the limits are checked again. Raises SheetError."""
    try:
        draft = msgspec.json.decode(encoded, type=Draft)
    except msgspec.DecodeError as error:
        raise SheetError("unreadable") from error
    size = SizeCheck()
    for sheet in draft.sheets:
        sheet.rows = size.collect(
            (row.number, [(cell, row.values.get(at)) for at, cell in enumerate(row.cells)])
            for row in sheet.rows
        )
    if any(len(layout.columns) > MAX_COLUMNS for layout in draft.layouts.values()):
        raise SheetError("too_much")
    draft.sheets = [sheet for sheet in draft.sheets if sheet.rows]
    return read_draft(draft)


def read_draft(draft: Draft) -> Reading:
    layouts = choose_layouts(draft)
    used = [layout for layout in layouts if layout]
    title = used[0].title if len(used) == 1 else ""
    title = title or PurePath(draft.name).stem.replace("_", " ")
    reading = Reading(" ".join(title.split())[: pack.TITLE_LENGTH], layouts)
    if draft.sheets and not used:
        reading.entries.append(
            Entry(0, draft.sheets[0].rows[0].number, problem=Message("no_header"))
        )
        return reading
    for index, (sheet, layout) in enumerate(zip(draft.sheets, layouts, strict=True)):
        if layout:
            # Hosts often give each round a sheet.
            read_sheet(reading, draft, index, layout, sheet.name if len(used) > 1 else "")
        else:
            reading.notes.append(Message("unused_sheet", {"sheet": shortened(sheet.name)}))
    if not reading.entries:
        raise SheetError("no_questions")
    cut_at_limits(reading)
    return reading


def choose_layouts(draft: Draft) -> list[Layout | None]:
    """Beside a sheet with a header, two columns are more likely scores than questions."""
    for find in (find_layout, two_column_layout):
        layouts = [None if sheet.is_hidden else find(sheet) for sheet in draft.sheets]
        if any(layouts):
            break
    picked = [draft.layouts.get(index, layout) for index, layout in enumerate(layouts)]
    return [layout if layout and "question" in layout.columns else None for layout in picked]


def read_sheet(reading: Reading, draft: Draft, index: int, layout: Layout, round_name: str) -> None:
    sheet = draft.sheets[index]
    skipped: list[int] = []
    rows = list(question_rows(sheet, layout, skipped))
    # From the cells as they came, so that correcting one row never changes another.
    conventions = find_conventions(rows[: pack.MAX_QUESTIONS], layout)
    corrections = draft.corrections.get(index, {})
    doubtful = []
    for row in rows[: max(0, pack.MAX_QUESTIONS + 1 - len(reading.entries))]:
        entry = Entry(index, row.number)
        fields = row.fields | {"round": row.fields["round"] or round_name[: pack.TITLE_LENGTH]}
        if row.number in corrections:
            entry.fields = fields = {
                name: clean(cell) for name, cell in corrections[row.number].items()
            }
        value = row.value if fields.get("answer") == row.fields.get("answer") else None
        try:
            entry.round = limited(fields.get("round", ""), "round", pack.TITLE_LENGTH)
            entry.question = read_question(fields, conventions, value)
            if entry.question.type == "text" and may_be_several(entry.question.answers):
                doubtful.append(row.number)
        except RowError as error:
            entry.problem = Message(error.code, error.params)
            entry.fields, entry.field, entry.fixes = fields, error.field, error.fixes
        reading.entries.append(entry)
    place = {"sheet": shortened(sheet.name)} if len(draft.sheets) > 1 else {}
    if doubtful:
        reading.notes.append(Message("several_answers", {"rows": ranges(doubtful)} | place))
    if skipped:
        reading.notes.append(Message("unused_rows", {"rows": ranges(skipped)} | place))
    if columns := unused_columns(sheet, layout, {row.number for row in rows}):
        reading.notes.append(Message("unused_columns", {"columns": ", ".join(columns)} | place))


def find_conventions(rows: list[QuestionRow], layout: Layout) -> Conventions:
    answers = [(row.fields.get("answer", ""), read_options(row.fields)) for row in rows]
    choices = [] if layout.is_template else [each for each in answers if each[1]]
    found = [readings(answer) for answer, options in answers if not options]
    marks = {mark for each in found if len(each) == 1 for mark in each}
    mark = marks.pop() if len(marks) == 1 else ""
    return Conventions(layout.is_template, usual_style(choices), mark, may_count_from_zero(choices))


def unused_columns(sheet: Sheet, layout: Layout, row_numbers: set[int]) -> list[str]:
    rows = [row for row in sheet.rows if row.number in row_numbers]
    header = next((row for row in sheet.rows if row.number == layout.header), None)
    filled = {at for row in rows for at, cell in enumerate(row.cells) if cell}
    filled -= {at for at, name in enumerate(layout.columns) if name}
    names = []
    for at in sorted(filled):
        if header and header.cell(at):
            names.append(f"{column_letter(at)} ({shortened(header.cell(at))})")
        elif at or not all(row.cell(0).isdigit() for row in rows):
            names.append(column_letter(at))
    return names


def ranges(row_numbers: list[int]) -> str:
    runs = groupby(enumerate(row_numbers), lambda pair: pair[1] - pair[0])
    spans = [[number for _index, number in run] for _offset, run in runs]
    return ", ".join(f"{span[0]}–{span[-1]}" if span[1:] else str(span[0]) for span in spans)


def cut_at_limits(reading: Reading) -> None:
    """Replaces the rows that a pack has no room for with one problem. Bad rows count too."""
    rounds, round_name = 0, None
    for count, entry in enumerate(reading.entries):
        if entry.question and entry.round != round_name:
            rounds, round_name = rounds + 1, entry.round
        if count == pack.MAX_QUESTIONS or rounds > pack.MAX_ROUNDS:
            code = "too_many_rounds" if rounds > pack.MAX_ROUNDS else "too_many_questions"
            reading.entries[count:] = [Entry(entry.sheet, entry.row, problem=Message(code))]
            return
