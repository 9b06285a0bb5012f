from collections.abc import Iterator
from datetime import date, time, timedelta
from io import BytesIO
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from buzzar.sheets.formats.number_formats import format_moment, format_number
from buzzar.sheets.table import Cell, Sheet, SheetError, SizeCheck

# openpyxl fills each gap before a row or cell, even before an empty one that only has a style.
MAX_VISITED_CELLS = 2_000_000


def read_xlsx(data: bytes) -> list[Sheet]:
    workbook = load_workbook(BytesIO(data), read_only=True, data_only=True, keep_links=False)
    size = SizeCheck()
    visited = 0

    def rows(sheet: Any) -> Iterator[tuple[int, list[Cell]]]:
        nonlocal visited
        # Some programs state a wrong size, which would hide cells.
        sheet.reset_dimensions()
        for number, cells in enumerate(sheet.iter_rows(), 1):
            visited += len(cells) or 1
            if visited > MAX_VISITED_CELLS:
                raise SheetError("too_much")
            if cells:
                yield number, [shown(cell) for cell in cells]

    return [
        Sheet(sheet.title, size.collect(rows(sheet)), sheet.sheet_state != "visible")
        for sheet in workbook.worksheets
    ]


def shown(cell: Any) -> Cell:
    match value := cell.value:
        case None:
            return "", None
        case str():
            return unescape(value), None
        case bool():
            return str(value).upper(), None
        case date() | time() | timedelta():
            return format_moment(value, cell.number_format), None
        case _:
            return format_number(value, cell.number_format), float(value)
