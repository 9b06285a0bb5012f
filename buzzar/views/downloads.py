"""The route that gives a host the results, without holding them in memory."""

import logging
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from tempfile import TemporaryFile
from typing import IO, Literal

from django.http import HttpRequest, StreamingHttpResponse
from django.utils.translation import gettext as _
from msgspec import Struct

from buzzar import queries
from buzzar.downloads.csv_file import Delimiter, csv_chunks
from buzzar.downloads.streaming import Stream, with_pauses
from buzzar.downloads.tables import TABLE_NAMES, Table, TableName, Tables
from buzzar.downloads.workbook import write_workbook
from buzzar.room import BuzzarRoom
from buzzar.state import State
from rooms import jsontext
from rooms.addresses import request_address
from rooms.exceptions import RefusalError
from rooms.ratelimit import check_hourly_limit
from rooms.runtime.calls import ask

logger = logging.getLogger(__name__)

CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
CHUNK_BYTES = 64 * 1024
# Downloads of a quiz with more history than this are counted for each address.
LARGE_BYTES = 4 * 1024 * 1024
LARGE_PER_HOUR = 30


class ExportBody(Struct, rename="camel"):
    game_code: str
    admin_key: str
    format: Literal["csv", "xlsx"] = "csv"
    table: TableName | None = None
    delimiter: Delimiter = ","

    def __post_init__(self) -> None:
        if self.format == "csv" and not self.table:
            raise ValueError("A CSV file needs a `table`")


def export(request: HttpRequest) -> StreamingHttpResponse:
    body = jsontext.decode(request.body, ExportBody, "bad_request")
    address = request_address(request)
    server = queries.hosted_quiz(body.game_code, body.admin_key, address)
    Stream.check_limit(address)
    state = State.read(ask(server, BuzzarRoom.dump))
    if state.history_bytes > LARGE_BYTES:
        reason = _("Too many large downloads were made from your network.")
        check_hourly_limit("quiz downloads", LARGE_PER_HOUR, address, reason)
    names = [body.table] if body.table else TABLE_NAMES
    tables = [
        replace(table, rows=with_pauses(table.rows))
        for table in map(Tables(server.pk, state.quiz).get, names)
    ]
    filename = f"quiz-{body.table or 'results'}.{body.format}"
    headers = {"Content-Disposition": f'attachment; filename="{filename}"'}
    if body.format == "xlsx":
        file = built_workbook(tables)
        headers["Content-Length"] = str(file.tell())
        file.seek(0)
        stream = Stream(iter(partial(file.read, CHUNK_BYTES), b""), address, file)
    else:
        stream = Stream(csv_chunks(tables[0], body.delimiter), address)
    return StreamingHttpResponse(stream, CONTENT_TYPES[body.format], headers=headers)


def built_workbook(tables: list[Table]) -> IO[bytes]:
    """A temporary file, at its end. Close it: the library's garbage would keep it open."""
    try:
        with ExitStack() as on_failure:
            write_workbook(tables, file := on_failure.enter_context(TemporaryFile()))
            on_failure.pop_all()
    except OSError as error:
        logger.warning("A workbook could not be written to the temporary folder: %s", error)
        text = _("The server has no space for the workbook. Download the CSV files.")
        raise RefusalError("unavailable", text) from None
    return file
