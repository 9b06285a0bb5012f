import re
from collections.abc import Iterator
from datetime import date, time, timedelta
from io import BytesIO
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils import column_index_from_string
from openpyxl.utils.escape import unescape

from buzzar.sheets.formats.number_formats import format_moment, format_number
from buzzar.sheets.table import Cell, Merge, Sheet, SheetError, SizeCheck

# openpyxl fills each gap before a row or cell, even before an empty one that only has a style.
MAX_VISITED_CELLS = 2_000_000
MERGE = re.compile(rb'mergeCell ref="([A-Z]+)(\d+):[A-Z]+(\d+)"')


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
        Sheet(sheet.title, size.collect(rows(sheet)), sheet.sheet_state != "visible", merges(sheet))
        for sheet in workbook.worksheets
    ]


def merges(sheet: Any) -> list[Merge]:
    """openpyxl reports them only in the mode that makes an object of each cell that they cover."""
    with sheet._get_source() as source:
        found = MERGE.findall(source.read())
    return [
        (int(top), column_index_from_string(left.decode()) - 1, int(last))
        for left, top, last in found
        if top != last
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
