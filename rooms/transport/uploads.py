"""The routes whose request bodies may be larger, and take longer to arrive."""

import re

from django.conf import settings
from django.http import HttpRequest

from rooms.exceptions import RefusalError

# An upload gets this much time beyond an ordinary request's, for what has arrived.
MIN_UPLOAD_BYTES_PER_SECOND = 32 * 1024


def is_upload(path: str) -> bool:
    return re.match(settings.UPLOAD_URLS_REGEX, path) is not None


def check_upload_size(request: HttpRequest) -> None:
    """Django does not limit a form's files, and one past the limit arrives cut short."""
    length = request.headers.get("Content-Length", "")
    if length.isdecimal() and int(length) > settings.UPLOAD_BYTES:
        raise RefusalError("too_big", cause="request_too_big", max=settings.UPLOAD_BYTES)
