"""The library's files, and the developers' page."""

from pathlib import Path

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import conditional_page, require_safe

from rooms.links import site_url

FILES = Path(__file__).parents[1] / "static/relay"
TYPES = {"js": "text/javascript", "d.ts": "text/plain"}


@require_safe
@gzip_page
@conditional_page
@cache_control(no_cache=True)
def library(request: HttpRequest, suffix: str) -> HttpResponse:
    text = (FILES / f"gamesite.{suffix}").read_bytes()
    headers = {"Access-Control-Allow-Origin": "*"}
    return HttpResponse(text, f"{TYPES[suffix]}; charset=utf-8", headers=headers)


@require_safe
@never_cache
def developers(request: HttpRequest) -> HttpResponse:
    return render(request, "relay/developers.html", {"site_url": site_url(request)})
