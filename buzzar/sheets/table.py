"""Cells as the spreadsheet shows them, and the limits on their number."""

import re
import unicodedata
from collections.abc import Iterable

from msgspec import Struct

MAX_FILE_BYTES = 10 * 2**20
MAX_SHEETS = 100
MAX_ROW = 10_000
MAX_COLUMNS = 100
# These two are for all sheets of a file together.
MAX_CELLS = 200_000
MAX_CHARACTERS = 2_500_000

# Controls and invisible marks. Joiners stay, since emoji and some scripts need them.
INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\ufeff\ud800-\udfff]")
LINE_BREAK = re.compile("\r\n?|[\x0b\x0c]")

# A cell's text, and its value if the workbook stores it as a number.
Cell = tuple[str, float | None]
Merge = tuple[int, int, int]


class SheetError(Exception):
    """The whole file is refused. `code` is a key of `messages.MESSAGES`."""

    def __init__(self, code: str, row: int = 0) -> None:
        super().__init__(code, row)
        self.code = code
        self.row = row


class Row(Struct, omit_defaults=True):
    # As the spreadsheet numbers it.
    number: int
    cells: list[str]
    # By column. They tell whether a cell that shows 1.234 is above a thousand.
    values: dict[int, float] = {}

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


class Sheet(Struct, omit_defaults=True):
    name: str = ""
    # Without the empty ones.
    rows: list[Row] = []
    is_hidden: bool = False
    # The row, column and last row of each cell that is merged with those below it.
    merges: list[Merge] = []
    # In CSV, a comma that lacks its quotes moves the cells after it.
    is_csv: bool = False


class SizeCheck:
    """Counts a file's rows as they are read, and raises SheetError at the first limit."""

    def __init__(self) -> None:
        self._sheets = self._cells = self._characters = 0

    def add_sheet(self) -> None:
        self._sheets += 1
        if self._sheets > MAX_SHEETS:
            raise SheetError("too_much")

    def add_row(self, number: int, cells: list[str]) -> None:
        if number > MAX_ROW or len(cells) > MAX_COLUMNS:
            raise SheetError("far_cell", number)
        self._cells += len(cells) or 1
        self._characters += sum(map(len, cells))
        if self._cells > MAX_CELLS or self._characters > MAX_CHARACTERS:
            raise SheetError("too_much")

    def collect(self, rows: Iterable[tuple[int, list[Cell]]]) -> list[Row]:
        """One sheet's rows, from their numbers and cells."""
        self.add_sheet()
        collected = []
        for number, cells in rows:
            texts = [text for text, _value in cells]
            while texts and not clean(texts[-1]):
                texts.pop()
            if texts:
                self.add_row(number, texts)
                values = {at: value for at, (_text, value) in enumerate(cells) if value is not None}
                collected.append(Row(number, [clean(text) for text in texts], values))
        return [row for row in collected if row.filled]


def clean(text: str) -> str:
    text = INVISIBLE.sub("", LINE_BREAK.sub("\n", text)).replace("\xa0", " ")
    return unicodedata.normalize("NFC", text).strip()


def column_letter(column: int) -> str:
    before, last = divmod(column, 26)
    return (column_letter(before - 1) if before else "") + chr(ord("A") + last)
