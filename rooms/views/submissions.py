"""Makes every form act once. A repeat waits for the first request, and gets its reply.

Two requests are the same submission if their address, fields and form id are equal. The id comes
from static/rooms/forms.js. Without that script, the CSRF token serves: each page has its own.
"""

import json
import logging
import time
import zlib
from base64 import urlsafe_b64encode
from typing import Any

import msgspec
from cryptography.fernet import Fernet
from django.db import (
    DatabaseError,
    IntegrityError,
    InterfaceError,
    OperationalError,
    transaction,
)
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.middleware.csrf import CsrfViewMiddleware
from django.utils.crypto import salted_hmac
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from rooms.database_status import database_status
from rooms.db import release_connection
from rooms.exceptions import RefusalError
from rooms.models import Submission
from rooms.transport.request_queue import FairQueue, outside_slot
from rooms.views.errors import error_response

logger = logging.getLogger(__name__)

ID_FIELD = "form_id"
TOKEN_FIELD = "csrfmiddlewaretoken"
REQUEST_KEY = "gamesite.submission"
MAX_STORED = 2000
# Compressed. Only a whole page can be larger, and a form that has acted redirects.
MAX_REPLY_BYTES = 12 * 1024
WAIT_SECONDS = 30
POLL_SECONDS = 0.05

# Repeats wait here, so that they hold up no other form.
waiting = FairQueue(8, max_waiting=32)


class Reply(msgspec.Struct):
    status: int
    headers: dict[str, str]
    cookies: list[str]
    content: bytes


class Attempt:
    """One request's part in a submission."""

    def __init__(self, request: HttpRequest, form_id: str) -> None:
        fields = [each for each in request.POST.lists() if each[0] != TOKEN_FIELD]
        files = [(file.name, file.size) for _name, each in request.FILES.lists() for file in each]
        sent = json.dumps([request.get_full_path(), form_id, fields, files])
        digest = salted_hmac("rooms.submissions", sent, algorithm="sha512").digest()
        self._key = digest[:32].hex()
        self._row = Submission.objects.filter(key=self._key)
        # A reply can hold cookies and keys, so only the same request can read it.
        self._cipher = Fernet(urlsafe_b64encode(digest[32:]))

    def begin(self) -> HttpResponse | None:
        """Returns an earlier request's reply, or None if this request is the one to act."""
        deadline = time.monotonic() + WAIT_SECONDS
        while not self._claim():
            with outside_slot(waiting):
                if reply := self._wait_for_reply(deadline):
                    return decode(self._cipher.decrypt(reply))
        return None

    def _wait_for_reply(self, deadline: float) -> str | None:
        """None if the earlier request was refused."""
        while time.monotonic() < deadline:
            reply = self._row.values_list("reply", flat=True).first()
            if reply != "":
                return reply
            release_connection()
            time.sleep(POLL_SECONDS)
        message = _("That form was sent already, and may have worked. Check before you repeat it.")
        raise RefusalError("already_sent", message, 409)

    def _claim(self) -> bool:
        try:
            with transaction.atomic():
                newest = Submission.objects.create(key=self._key)
                Submission.objects.filter(pk__lte=newest.pk - MAX_STORED).delete()
        except IntegrityError:
            return False
        return True

    def finish(self, response: HttpResponseBase) -> None:
        """A refusal has changed nothing, so the same form may be tried again."""
        has_acted = response.status_code < 400
        reply = encode(response) if has_acted and isinstance(response, HttpResponse) else b""
        if 0 < len(reply) <= MAX_REPLY_BYTES:
            self._row.update(reply=self._cipher.encrypt(reply).decode())
        else:
            self._row.delete()


def encode(response: HttpResponse) -> bytes:
    cookies = [cookie.OutputString() for cookie in response.cookies.values()]
    reply = Reply(response.status_code, dict(response.headers), cookies, response.content)
    return zlib.compress(msgspec.msgpack.encode(reply))


def decode(stored: bytes) -> HttpResponse:
    reply = msgspec.msgpack.decode(zlib.decompress(stored), type=Reply)
    response = HttpResponse(reply.content, status=reply.status, headers=reply.headers)
    for cookie in reply.cookies:
        response.cookies.load(cookie)
    return response


class SubmitOnceMiddleware(MiddlewareMixin):
    """Goes before every middleware that sets a cookie, so that it stores the whole reply."""

    def process_view(self, request: HttpRequest, view: Any, *args: Any) -> HttpResponseBase | None:
        if request.method != "POST" or getattr(view, "csrf_exempt", False):
            return None
        # First, or another site could have a visitor repeat its own sign-in.
        if rejection := CsrfViewMiddleware(view).process_view(request, view, *args):
            return rejection
        try:
            database_status.check_method(request.method)
            return self.earlier_reply(request)
        except (RefusalError, OperationalError, InterfaceError) as error:
            return error_response(request, error)

    def earlier_reply(self, request: HttpRequest) -> HttpResponse | None:
        if not (form_id := request.POST.get(ID_FIELD) or request.POST.get(TOKEN_FIELD)):
            return None
        attempt = Attempt(request, form_id)
        if (reply := attempt.begin()) is None:
            request.META[REQUEST_KEY] = attempt
        return reply

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if attempt := request.META.get(REQUEST_KEY):
            try:
                attempt.finish(response)
            except (DatabaseError, InterfaceError) as error:
                logger.warning("The database failed to store a form's reply: %s", error)
        return response
