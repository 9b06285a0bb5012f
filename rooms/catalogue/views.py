import unicodedata
from contextlib import suppress
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseNotFound
from django.shortcuts import redirect, render
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe
from servestatic.media_types import MediaTypes  # type: ignore[import-untyped]

from rooms.catalogue import options, sandbox
from rooms.catalogue.models import Release
from rooms.catalogue.reading.package import LIBRARY, PAGE
from rooms.exceptions import RefusalError
from rooms.files.serving import stored_file_response
from rooms.models import Server
from rooms.moderation.policy import policy

CACHE_SECONDS = 365 * 24 * 3600

media_types = MediaTypes(extra_types={".ogg": "audio/ogg", ".wav": "audio/wav"})


def room_page(request: HttpRequest, server: Server, context: dict[str, Any]) -> HttpResponse:
    if not (release := Release.objects.filter(pk=server.options[options.RELEASE]).first()):
        raise RefusalError("not_found")
    frame = {"release": release, "sandbox": sandbox.SANDBOX, "features": sandbox.FEATURES}
    response = render(request, "catalogue/room.html", context | frame)
    response[sandbox.HEADER] = sandbox.page_policy(request, release)
    return response


@csrf_exempt
@xframe_options_exempt
@require_safe
def game_file(request: HttpRequest, key: str, path: str) -> HttpResponse:
    """It never asks who is calling, so no answer has a cookie, or depends on one."""
    response: HttpResponse = HttpResponseNotFound("No such file.", content_type="text/plain")
    with suppress(Http404):
        response = find_file(request, key, unicodedata.normalize("NFC", path))
    response[sandbox.HEADER] = sandbox.file_policy(request, key)
    # To the sandboxed game, its own modules, fonts and data come from another origin.
    response["Access-Control-Allow-Origin"] = "*"
    return response


def find_file(request: HttpRequest, key: str, path: str) -> HttpResponse:
    release = Release.objects.filter(pk=key).first()
    if not release or "\0" in path:
        raise Http404
    if not path or path.endswith("/"):
        path += PAGE
    # The lobby keeps the card of a game that is off, hidden.
    if release.game_id in policy.games_off and path != release.picture:
        raise Http404
    file = release.files.filter(path=path)
    if (size := file.values_list("size", flat=True).first()) is None:
        if path.rpartition("/")[2] == LIBRARY:
            return redirect("library", "js")
        raise Http404
    content_type = media_types.get_type(path)
    headers = {
        "Content-Type": content_type + "; charset=utf-8" * content_type.startswith("text/"),
        "Cache-Control": f"public, max-age={CACHE_SECONDS}, immutable",
    }
    return stored_file_response(request, file, "data", size, headers)
