"""Refusals on the site's own routes: a page for people, JSON for the pages' scripts."""

import logging
from collections.abc import Callable
from typing import Any

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from rooms.api import json_refusal, refused
from rooms.database_status import database_status
from rooms.exceptions import RefusalError

logger = logging.getLogger(__name__)


def wants_json(request: HttpRequest) -> bool:
    return request.headers.get("Accept") == "application/json"


def refusal_response(request: HttpRequest, refusal: RefusalError) -> HttpResponse:
    if wants_json(request):
        return refused(json_refusal(refusal), refusal)
    # The page's header needs the database, so it is left out when that may be the trouble.
    is_broken = refusal.code in ("unavailable", "server_error")
    context = {"refusal": refusal}
    page = render_to_string("rooms/refused.html", context, None if is_broken else request)
    return refused(HttpResponse(page, status=refusal.status), refusal)


def form_page(
    request: HttpRequest, template: str, act: Callable[[], HttpResponse], **context: Any
) -> HttpResponse:
    """Acts on a POST. A refusal shows in the `form`, or as `error`, and keeps what was typed."""
    form = context.get("form")
    try:
        is_valid = form.is_valid() if form else request.method == "POST"
        return act() if is_valid else render(request, template, context)
    except RefusalError as refusal:
        if form:
            form.add_error(None, refusal.message)
        context["error"] = refusal.message
        return refused(render(request, template, context, status=refusal.status), refusal)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    message = _("That form is out of date, or cookies are off. Reload the page and try again.")
    return refusal_response(request, RefusalError("stale_form", message, 403))


# Django's own handlers read the form again, which fails again if that was the trouble.


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    message = _("That request was too large or malformed. Nothing was changed.")
    return refusal_response(request, RefusalError("bad_request", message))


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    message = _("Your account may not do that.")
    return refusal_response(request, RefusalError("forbidden", message, 403))


def no_such_page(request: HttpRequest, exception: Exception) -> HttpResponse:
    message = _("There is no such page. Check the address, or find a game in the lobby.")
    return refusal_response(request, RefusalError("not_found", message, 404))


def server_error(request: HttpRequest) -> HttpResponse:
    message = _("Something broke on our side. Please try again.")
    return refusal_response(request, RefusalError("server_error", message, 500))


def error_response(request: HttpRequest, error: Exception) -> HttpResponse | None:
    """None for an error that is a fault in the code."""
    if isinstance(error, OperationalError | InterfaceError):
        logger.warning("The database failed a request: %s", error)
        error = database_status.refusal(error)
    return refusal_response(request, error) if isinstance(error, RefusalError) else None


class RefusalMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return error_response(request, error)
