"""Tables as an xlsx workbook, with a sheet for each. Cells are typed, so text is never run."""

from collections.abc import Iterable
from contextlib import ExitStack
from datetime import datetime
from decimal import Decimal
from tempfile import TemporaryDirectory
from typing import IO, Any

from django.utils.translation import gettext as _

from buzzar.downloads.tables import Row, Table
from rooms.exceptions import RefusalError

# For all sheets together. They bound the temporary files, and Excel's sheets hold few more rows.
MAX_ROWS = 1_000_000
MAX_TEXT_BYTES = 128 * 1024 * 1024

# In characters.
MIN_WIDTH, MAX_WIDTH, TIME_WIDTH, PADDING = 6, 50, 19, 3


def write_workbook(tables: Iterable[Table], file: IO[bytes]) -> None:
    """Rows go through temporary files, not memory. Raises RefusalError if there are too many."""
    from xlsxwriter import Workbook  # Only a worker that needs it spends the memory.
    from xlsxwriter.exceptions import FileCreateError

    rows = text_bytes = 0
    with TemporaryDirectory() as folder, ExitStack() as open_files:
        options = {"default_date_format": "yyyy-mm-dd hh:mm:ss", "constant_memory": True}
        workbook = Workbook(file, options | {"tmpdir": folder})
        for table in tables:
            sheet = Sheet(workbook, table)
            open_files.callback(sheet.close)
            for row in table.rows:
                rows, text_bytes = rows + 1, text_bytes + sheet.append(row)
                if rows > MAX_ROWS or text_bytes > MAX_TEXT_BYTES:
                    text = _("This quiz is too large for a workbook. Download the CSV files.")
                    raise RefusalError("too_big", text, 409)
            sheet.finish()
        try:
            workbook.close()
        except FileCreateError as error:
            raise OSError(error) from error


class Sheet:
    def __init__(self, workbook: Any, table: Table) -> None:
        self._sheet = workbook.add_worksheet(table.title)
        self._last_row = 0
        self._widths = [max(len(column), MIN_WIDTH) for column in table.columns]
        bold = workbook.add_format({"bold": True})
        for index, column in enumerate(table.columns):
            self._sheet.write_string(0, index, column, bold)

    def append(self, row: Row) -> int:
        """Returns the size of its text. `Worksheet.write` would guess at formulas and links."""
        self._last_row += 1
        text_bytes = 0
        for index, cell in enumerate(row):
            if isinstance(cell, int | Decimal):
                self._sheet.write_number(self._last_row, index, cell)
            elif isinstance(cell, datetime):
                self._sheet.write_datetime(self._last_row, index, cell)
                self._widths[index] = TIME_WIDTH
            elif cell:
                self._sheet.write_string(self._last_row, index, cell)
                self._widths[index] = max(self._widths[index], len(cell))
                text_bytes += len(cell.encode())
        return text_bytes

    def finish(self) -> None:
        for index, width in enumerate(self._widths):
            self._sheet.set_column(index, index, min(width, MAX_WIDTH) + PADDING)
        self._sheet.freeze_panes(1, 0)
        self._sheet.autofilter(0, 0, self._last_row, len(self._widths) - 1)

    def close(self) -> None:
        """The library closes a sheet's temporary file only if the workbook is completed."""
        self._sheet.row_data_fh.close()
