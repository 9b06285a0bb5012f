"""Small spreadsheets, written by other libraries than those that read them."""

from io import BytesIO

import xlsxwriter
import xlwt

from bench.loads.sheets.files import ods_file
from buzzar.sheets.reader import read_upload

CELL = "<table:table-cell {}><text:p>{}</text:p></table:table-cell>"


def table(text):
    """Rows from lines, and cells from commas."""
    return [line.split(",") for line in text.splitlines()]


def cells(rows):
    """A cell is a value, or a value and its number format."""
    for y, row in enumerate(rows):
        for x, cell in enumerate(row):
            if cell != "":
                yield y, x, *(cell if isinstance(cell, tuple) else (cell, "General"))


def xlsx(rows=None, hidden=(), merged=(), **sheets):
    with xlsxwriter.Workbook(file := BytesIO(), {"in_memory": True}) as book:
        for name, each in (sheets or {"Sheet1": rows}).items():
            sheet = book.add_worksheet(name)
            for area in merged:
                sheet.merge_range(area, "")
            for y, x, value, code in cells(each):
                sheet.write(y, x, value, book.add_format({"num_format": code}))
            if name in hidden:
                sheet.hide()
    return file.getvalue()


def xls(rows, merged=()):
    sheet = (book := xlwt.Workbook()).add_sheet("Sheet1", cell_overwrite_ok=True)
    for area in merged:
        sheet.merge(*area)
    for y, x, value, code in cells(rows):
        sheet.write(y, x, value, xlwt.easyxf(num_format_str=code))
    book.save(file := BytesIO())
    return file.getvalue()


def ods(rows):
    """A cell is its XML text, or that and its attributes."""
    lines = (
        "".join(CELL.format(*reversed(c if isinstance(c, tuple) else (c, ""))) for c in row)
        for row in rows
    )
    return ods_file("".join(f"<table:table-row>{line}</table:table-row>" for line in lines))


def read(data, name="quiz"):
    return read_upload(data.encode() if isinstance(data, str) else data, name)[1]


def results(data):
    """For each row, its type and right answers, or its problem's code."""
    return [
        (entry.question.type, *entry.question.right_answers)
        if entry.question
        else entry.problem.code
        for entry in read(data).entries
    ]


def questions(data):
    entries = read(data).entries
    assert [entry.problem for entry in entries if entry.problem] == []
    return [entry.question for entry in entries]
