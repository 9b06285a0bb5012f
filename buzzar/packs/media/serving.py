import re

from django.db.models import BinaryField
from django.db.models.functions import Length, Substr
from django.http import Http404, HttpRequest, HttpResponse

from buzzar.packs.models import MediaFile

RANGE = re.compile(r"bytes=([0-9]{0,15})-([0-9]{0,15})")
# Of a range without an end. A browser asks for the rest as it plays.
OPEN_RANGE_BYTES = 2 * 1024 * 1024
CACHE_SECONDS = 3600


def media_response(request: HttpRequest, media_id: str, small: bool = False) -> HttpResponse:
    """The caller decides who may have it. Raises Http404, also for the small form of a clip."""
    column = "small" if small else "data"
    file = MediaFile.objects.filter(pk=media_id)
    content_type, size = file.values_list("media__content_type", Length(column)).first() or ("", 0)
    if not size:
        raise Http404
    headers = {
        "Accept-Ranges": "bytes",
        "Cache-Control": f"private, max-age={CACHE_SECONDS}",
        "Cross-Origin-Resource-Policy": "same-origin",
        "X-Content-Type-Options": "nosniff",
    }
    asked = byte_range(request.headers.get("Range", ""), size)
    start, end = asked or (0, size)
    if start >= end:
        return HttpResponse(status=416, headers={"Content-Range": f"bytes */{size}"})
    if asked:
        headers["Content-Range"] = f"bytes {start}-{end - 1}/{size}"
    part = Substr(column, start + 1, end - start, output_field=BinaryField())
    if (body := file.values_list(part, flat=True).first()) is None:
        raise Http404
    return HttpResponse(body, content_type, status=206 if asked else 200, headers=headers)


def byte_range(header: str, size: int) -> tuple[int, int] | None:
    """The start, and the position after the end. None for anything but one well-formed range."""
    match = RANGE.fullmatch(header)
    first, last = match.groups() if match else ("", "")
    if not first:
        return (max(0, size - int(last)), size) if last else None
    if not last:
        return int(first), min(size, int(first) + OPEN_RANGE_BYTES)
    return (int(first), min(size, int(last) + 1)) if int(first) <= int(last) else None
