from io import StringIO
from typing import Any

import xlrd

from buzzar.sheets.formats.number_formats import format_moment, format_number
from buzzar.sheets.table import Cell, Sheet, SizeCheck


def read_xls(data: bytes) -> list[Sheet]:
    book = xlrd.open_workbook(
        file_contents=data,
        formatting_info=True,
        ragged_rows=True,
        on_demand=True,
        logfile=StringIO(),
    )
    size = SizeCheck()
    sheets = []
    for sheet in book:
        rows = (
            (number, [shown(book, cell) for cell in cells])
            for number, cells in enumerate(sheet.get_rows(), 1)
        )
        merges = [(top + 1, left, end) for top, end, left, _ in sheet.merged_cells if end > top + 1]
        sheets.append(Sheet(sheet.name, size.collect(rows), bool(sheet.visibility), merges))
    return sheets


def shown(book: Any, cell: Any) -> Cell:
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return str(bool(cell.value)).upper(), None
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code[cell.value], None
    if cell.ctype not in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
        return cell.value, None
    code = book.format_map[book.xf_list[cell.xf_index].format_key].format_str or "General"
    if cell.ctype == xlrd.XL_CELL_DATE:
        return format_moment(xlrd.xldate_as_datetime(cell.value, book.datemode), code), None
    return format_number(cell.value, code), cell.value
