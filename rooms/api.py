"""What the protocols' REST routes share: no CSRF token, compact JSON, and no error page."""

import logging
from collections.abc import Callable
from typing import Any

import msgspec
from django.conf import settings
from django.core.exceptions import BadRequest, RequestDataTooBig, SuspiciousOperation
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.http.multipartparser import MultiPartParserError
from django.views.decorators.csrf import csrf_exempt

from rooms import players
from rooms.addresses import request_address
from rooms.database_status import database_status
from rooms.exceptions import RefusalError
from rooms.metrics import REFUSALS
from rooms.moderation.policy import policy

View = Callable[..., HttpResponseBase]

logger = logging.getLogger(__name__)


def json_response(body: object, status: int = 200) -> HttpResponse:
    content = msgspec.json.encode(body)
    return HttpResponse(content, "application/json; charset=utf-8", status=status)


def json_refusal(refusal: RefusalError, status: int = 0) -> HttpResponse:
    body = {"code": refusal.code, "message": refusal.message}
    return json_response(body, status or refusal.status)


def refused(response: HttpResponse, refusal: RefusalError) -> HttpResponse:
    """Every refusal over HTTP is counted, and says when to try again."""
    REFUSALS.labels(refusal.code).inc()
    if refusal.retry_after:
        response["Retry-After"] = refusal.retry_after
    return response


def endpoint(kind: str, refuse: Callable[[RefusalError], HttpResponse], **methods: View) -> View:
    """A view with a handler for each method, or `other`. `refuse` words the protocol's errors."""

    @csrf_exempt
    def view(request: HttpRequest, **route: Any) -> HttpResponseBase:
        try:
            return handle(request, kind, methods, route)
        except RefusalError as refusal:
            return refused(refuse(refusal), refusal)

    view.is_protocol = True  # type: ignore[attr-defined]
    return view


def handle(
    request: HttpRequest, kind: str, methods: dict[str, View], route: dict[str, Any]
) -> HttpResponseBase:
    handler = methods.get(str(request.method).lower()) or methods.get("other")
    if handler is None:
        raise RefusalError("method_not_allowed", "method not allowed", 405)
    try:
        database_status.check_method(request.method)
        check_policy(request, kind)
        request.body  # noqa: B018 - checks the size, which parsing a form with files does not
        return handler(request, **route)
    except RequestDataTooBig:
        max_bytes = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        raise RefusalError("too_big", cause="request_too_big", max=max_bytes) from None
    except (BadRequest, MultiPartParserError, SuspiciousOperation):
        raise RefusalError("bad_request", "bad request") from None
    except (OperationalError, InterfaceError) as error:
        logger.warning("The database failed a request: %s", error)
        raise database_status.refusal(error) from None


def check_policy(request: HttpRequest, kind: str) -> None:
    policy.check_game(kind)
    if policy.has_sanctions:
        # The cookie may have come from any origin, which is harmless when it can only refuse.
        cookie = request.COOKIES.get(players.COOKIE)
        player_id = players.player_from_cookie(cookie).pk if cookie else None
        policy.check_ban(player_id, request_address(request))
