"""A table as CSV. A spreadsheet guesses each cell's type, so text is guarded with a `'`."""

import codecs
import csv
import io
import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import chain
from typing import Literal

from buzzar.downloads.tables import Cell, Table

Delimiter = Literal[",", ";"]

CHUNK_CHARACTERS = 64 * 1024

FORMULA = r"""(?=[\s"]*[=+\-@＝＋－＠])"""
# Such as 007, 3/4, 12:30, 1e5 and 50%, which would become other numbers, or dates.
NUMERIC = r"(?=(?=\D*\d)[-+\d\s.,:/%()$€£eE]+$)"


class TextGuard:
    def __init__(self, delimiter: Delimiter) -> None:
        # Whoever expects semicolons writes decimals with a comma.
        other, decimal = (";", r"\.") if delimiter == "," else (",", ",")
        self._has_decimal_comma = delimiter == ";"
        self._number = re.compile(rf"0|-?[1-9][0-9]{{0,14}}|-?(0|[1-9][0-9]*){decimal}[0-9]*[1-9]")
        # Read with the wrong separator, quotes do not hold, and a cell starts after each of these.
        self._unsafe = re.compile(rf"^{NUMERIC}|(?:^|(?<=[{other}\t\r\n])){FORMULA}")

    def __call__(self, cell: Cell) -> Cell:
        if isinstance(cell, Decimal) and self._has_decimal_comma:
            return f"{cell:f}".replace(".", ",")
        if isinstance(cell, str) and not self._number.fullmatch(cell):
            return self._unsafe.sub("'", cell)
        return cell


def csv_chunks(table: Table, delimiter: Delimiter) -> Iterator[bytes]:
    yield codecs.BOM_UTF8  # Without it, Excel does not read UTF-8.
    text, guard = io.StringIO(), TextGuard(delimiter)
    writer = csv.writer(text, delimiter=delimiter, quoting=csv.QUOTE_NONNUMERIC)
    for row in chain([table.columns], table.rows):
        writer.writerow(map(guard, row))
        if text.tell() >= CHUNK_CHARACTERS:
            yield text.getvalue().encode()
            text.seek(0)
            text.truncate()
    yield text.getvalue().encode()
