"""The library's files, and the developers' page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import conditional_page, require_safe

from rooms.api import json_response
from rooms.links import site_origin, site_url
from rooms.relay.library_api import package


def library_file(suffix: str) -> tuple[str, str]:
    if suffix == "js":
        return package.module(), "text/javascript; charset=utf-8"
    return package.package_file("gamesite.d.ts"), "text/plain; charset=utf-8"


def tarball_url(request: HttpRequest) -> str:
    return site_origin(request) + reverse("npm_tarball", args=[package.tarball_name()])


@require_safe
@never_cache
def npm_address(request: HttpRequest) -> HttpResponse:
    """Not a redirect: npm would lock this address to the hash of today's tarball."""
    return HttpResponse(f"{tarball_url(request)}\n", "text/plain; charset=utf-8")


@require_safe
@conditional_page
@cache_control(no_cache=True)
def npm_tarball(request: HttpRequest, name: str) -> HttpResponse:
    if name == package.tarball_name():
        return HttpResponse(package.tarball(), "application/gzip")
    # npm prints this field.
    advice = f"This site now has another version. Run: npm install {tarball_url(request)}"
    return json_response({"error": advice}, 410)


@require_safe
@gzip_page
@conditional_page
@cache_control(no_cache=True)
def library(request: HttpRequest, suffix: str) -> HttpResponse:
    return HttpResponse(*library_file(suffix), headers={"Access-Control-Allow-Origin": "*"})


@require_safe
@never_cache
def developers(request: HttpRequest) -> HttpResponse:
    context = {"site_url": site_url(request), "tarball_url": tarball_url(request)}
    return render(request, "relay/developers.html", context)
