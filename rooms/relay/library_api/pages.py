"""The library's files, and the developers' page."""

import re
from functools import cache
from pathlib import Path
from posixpath import dirname, normpath

from django.contrib.staticfiles import finders
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import conditional_page, require_safe

from rooms.links import site_url

IMPORT = re.compile(r'^import .* from "(.+)";\n', re.MULTILINE)
EXPORT = re.compile(r"^export (?!\{|class Gamesite )", re.MULTILINE)


def read_static(path: str) -> str:
    return Path(str(finders.find(path))).read_text("utf-8")


def bundle(path: str, done: set[str]) -> str:
    """A module after all that it imports, so no two of them may use the same top-level name."""
    done.add(path)
    source, parts = read_static(path), []
    for relative in IMPORT.findall(source):
        if (imported := normpath(f"{dirname(path)}/{relative}")) not in done:
            parts.append(bundle(imported, done))
    return "\n".join([*parts, EXPORT.sub("", IMPORT.sub("", source))])


@cache
def library_file(suffix: str) -> tuple[str, str]:
    if suffix == "js":
        return bundle("relay/gamesite.js", set()), "text/javascript; charset=utf-8"
    return read_static("relay/gamesite.d.ts"), "text/plain; charset=utf-8"


@require_safe
@gzip_page
@conditional_page
@cache_control(no_cache=True)
def library(request: HttpRequest, suffix: str) -> HttpResponse:
    return HttpResponse(*library_file(suffix), headers={"Access-Control-Allow-Origin": "*"})


@require_safe
@never_cache
def developers(request: HttpRequest) -> HttpResponse:
    return render(request, "relay/developers.html", {"site_url": site_url(request)})
