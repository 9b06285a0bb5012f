"""Guests: a signed cookie at first, and a row once they do something."""

from datetime import timedelta
from typing import Any
from uuid import UUID, uuid4

from django.conf import settings
from django.core.signing import BadSignature, TimestampSigner
from django.http import HttpRequest, HttpResponse
from django.utils.cache import patch_cache_control
from django.utils.deprecation import MiddlewareMixin
from django.utils.functional import SimpleLazyObject

from rooms.addresses import request_address
from rooms.allowances import spend_new_guest
from rooms.models import Player
from rooms.names import made_up_name
from rooms.runtime.bus import PlayerRenamed, bus

COOKIE = "gamesite_player"
COOKIE_AGE = timedelta(days=365)
REQUEST_KEY = "gamesite.player"


def signer() -> TimestampSigner:
    return TimestampSigner(salt=COOKIE)


def player_from_cookie(cookie: str) -> Player:
    """The cookie's player, who may be unsaved. A bad cookie makes a new guest."""
    try:
        uid = UUID(signer().unsign(cookie, max_age=COOKIE_AGE))
    except BadSignature:
        uid = uuid4()
    else:
        if player := Player.objects.filter(uid=uid).first():
            return player
    return Player(uid=uid, name=made_up_name(uid.hex))


def current_player(request: HttpRequest) -> Player:
    if REQUEST_KEY not in request.META:
        request.META[REQUEST_KEY] = player_from_cookie(request.COOKIES.get(COOKIE, ""))
    player: Player = request.META[REQUEST_KEY]
    return player


def saved_player(request: HttpRequest) -> Player:
    player = current_player(request)
    if player.pk is None:
        spend_new_guest(request_address(request))
        player, _ = Player.objects.get_or_create(uid=player.uid, defaults={"name": player.name})
        request.META[REQUEST_KEY] = player
    return player


def rename_player(player: Player, name: str) -> None:
    player.name = name
    player.save(update_fields=["name"])
    bus.publish(PlayerRenamed(player.pk, name))


def page_context(request: HttpRequest) -> dict[str, Any]:
    return {"me": SimpleLazyObject(lambda: current_player(request))}


class GuestCookieMiddleware(MiddlewareMixin):
    """Sets or renews the cookie on every response that asked who the player is."""

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        # Another site's form arrives without the cookie, and must not replace it.
        foreign = request.method == "POST" and COOKIE not in request.COOKIES
        if REQUEST_KEY in request.META and not (foreign and response.status_code >= 400):
            response.set_cookie(
                COOKIE,
                signer().sign(current_player(request).uid.hex),
                max_age=COOKIE_AGE,
                secure=settings.SESSION_COOKIE_SECURE,
                httponly=True,
                samesite="Lax",
            )
            patch_cache_control(response, private=True)
        return response
