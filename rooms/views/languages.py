"""Each request's language and time zone, and the catalogue that pages' scripts translate with."""

from functools import cache
from hashlib import sha256
from typing import Any, NamedTuple
from zoneinfo import available_timezones

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.middleware.gzip import re_accepts_gzip
from django.middleware.locale import LocaleMiddleware
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.text import compress_string
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers
from django.views.i18n import JavaScriptCatalog

YEAR_SECONDS = 365 * 24 * 3600
# static/rooms/time-zone.js sets it.
TIME_ZONE_COOKIE = "gamesite_time_zone"
known_zones = cache(available_timezones)


class LanguageMiddleware(LocaleMiddleware):
    def process_request(self, request: HttpRequest) -> None:
        super().process_request(request)
        zone = request.COOKIES.get(TIME_ZONE_COOKIE)
        timezone.activate(zone if zone and zone in known_zones() else settings.TIME_ZONE)

    def process_view(self, request: HttpRequest, view: Any, *args: Any) -> None:
        """A protocol's routes answer in English, except to our pages, which send that header."""
        if getattr(view, "is_protocol", False) and "X-CSRFToken" not in request.headers:
            translation.activate(settings.LANGUAGE_CODE)
            timezone.deactivate()


class Script(NamedTuple):
    text: bytes
    compressed: bytes
    version: str


@cache
def catalogue_script(language: str) -> Script:
    with translation.override(language):
        text = JavaScriptCatalog().get(HttpRequest()).content
    return Script(text, compress_string(text), sha256(text).hexdigest()[:12])


def catalogue_url() -> str:
    language = translation.get_language()
    return reverse("text", args=[language], query={"v": catalogue_script(language).version})


@require_safe
@vary_on_headers("Accept-Encoding")
def catalogue(request: HttpRequest, language: str) -> HttpResponse:
    if language not in dict(settings.LANGUAGES):
        raise Http404
    script, content_type = catalogue_script(language), "text/javascript; charset=utf-8"
    # During an upgrade, the page may have come from another release.
    is_current = request.GET.get("v") == script.version
    headers = {"Cache-Control": f"max-age={YEAR_SECONDS}, immutable" if is_current else "no-store"}
    if re_accepts_gzip.search(request.headers.get("Accept-Encoding", "")):
        return HttpResponse(
            script.compressed, content_type, headers=headers | {"Content-Encoding": "gzip"}
        )
    return HttpResponse(script.text, content_type, headers=headers)
