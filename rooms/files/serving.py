import re
from typing import Any

from django.db.models import BinaryField, QuerySet
from django.db.models.functions import Substr
from django.http import Http404, HttpRequest, HttpResponse

RANGE = re.compile(r"bytes=([0-9]{0,15})-([0-9]{0,15})")
# Of a range without an end. A browser asks for the rest as it plays.
OPEN_RANGE_BYTES = 2 * 1024 * 1024


def stored_file_response(
    request: HttpRequest, row: QuerySet[Any], column: str, size: int, headers: dict[str, str]
) -> HttpResponse:
    """A binary column of `size` bytes, or the range of it that is asked for. Raises Http404."""
    headers = headers | {"Accept-Ranges": "bytes", "X-Content-Type-Options": "nosniff"}
    if not size:
        return HttpResponse(headers=headers)
    asked = byte_range(request.headers.get("Range", ""), size)
    start, end = asked or (0, size)
    if start >= end:
        return HttpResponse(status=416, headers={"Content-Range": f"bytes */{size}"})
    if asked:
        headers["Content-Range"] = f"bytes {start}-{end - 1}/{size}"
    part = Substr(column, start + 1, end - start, output_field=BinaryField())
    if (body := row.values_list(part, flat=True).first()) is None:
        raise Http404
    return HttpResponse(body, status=206 if asked else 200, headers=headers)


def byte_range(header: str, size: int) -> tuple[int, int] | None:
    """The start, and the position after the end. None for anything but one well-formed range."""
    match = RANGE.fullmatch(header)
    first, last = match.groups() if match else ("", "")
    if not first:
        return (max(0, size - int(last)), size) if last else None
    if not last:
        return int(first), min(size, int(first) + OPEN_RANGE_BYTES)
    return (int(first), min(size, int(last) + 1)) if int(first) <= int(last) else None
