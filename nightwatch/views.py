"""The start page, and the API for levels and pictures."""

import random

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_POST, require_safe

from nightwatch import assets
from nightwatch.options import Options
from nightwatch.queries import COMPUTER_MATCH, FRIENDS_MATCH, SLUG
from nightwatch.rules.actors import ROLES
from rooms import access
from rooms.addresses import request_address
from rooms.api import json_response
from rooms.exceptions import RefusalError
from rooms.lifecycle import built_in_game, open_room
from rooms.models import Server
from rooms.moderation.policy import policy
from rooms.players import saved_player


@never_cache
@require_safe
def start(request: HttpRequest) -> HttpResponse:
    policy.check_game(SLUG)
    policy.check_new_room()
    return render(request, "nightwatch/start.html", {"levels": assets.available_levels()})


@require_POST
def create_guest(request: HttpRequest) -> HttpResponse:
    """A guest needs a row before the queue can reserve a seat for them."""
    saved_player(request)
    return HttpResponse(status=204)


@require_POST
def open_table(request: HttpRequest) -> HttpResponse:
    """An unlisted room, for a friend or against the computer."""
    chosen = request.POST.getlist("level")
    levels = [each.key for each in assets.available_levels() if each.key in chosen]
    if not levels:
        raise RefusalError("no_level", _("Choose at least one level."))
    roles = [role for role in ROLES if role == request.POST.get("role")] or ROLES
    computer = request.POST.get("opponent") == "computer"
    owner = saved_player(request)
    server = Server(
        game=built_in_game(SLUG),
        owner=owner,
        name=COMPUTER_MATCH if computer else FRIENDS_MATCH,
        limit=2,
        visibility=Server.Visibility.UNLISTED,
        options=Options(random.choice(levels), random.choice(roles), computer).stored(),
    )
    access.admit(owner, open_room(server, request_address(request)))
    return redirect(server.get_absolute_url() + ("" if computer else "#invite"))


@require_safe
def resources(request: HttpRequest) -> HttpResponse:
    return json_response(assets.resources_for_pages())


@require_safe
def levels(request: HttpRequest) -> HttpResponse:
    rows = assets.available_levels()
    return json_response([{"Key": k, "Name": name, "Description": text} for k, name, text in rows])


@gzip_page
@require_safe
def level(request: HttpRequest, key: str) -> HttpResponse:
    if found := assets.find_level(key):
        return json_response(assets.level_for_pages(found))
    raise Http404


@gzip_page
@require_safe
def level_file(request: HttpRequest, key: str) -> HttpResponse:
    if source := assets.find_source(key):
        return HttpResponse(source, "text/plain; charset=utf-8")
    raise Http404
