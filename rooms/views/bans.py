"""Keeps banned players and addresses off the site's pages."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from rooms.addresses import request_address
from rooms.exceptions import RefusalError
from rooms.moderation.policy import policy
from rooms.players import current_player
from rooms.views.errors import refusal_response, wants_json

# A banned player's data and account are their own, and games need the library to tell of the ban.
# A sandboxed game has no cookie, and must not be given one.
ALWAYS_OPEN = {
    "game_file",
    "download",
    "delete_me",
    "sign_out",
    "text",
    "set_language",
    "library",
    "notices",
    "privacy",
    "terms",
    "imprint",
    "branding_file",
}


class BanMiddleware(MiddlewareMixin):
    def process_view(self, request: HttpRequest, view: Any, *args: Any) -> HttpResponse | None:
        route = request.resolver_match
        # A protocol's routes refuse in its own words, and the admin must stay in reach.
        if not policy.has_sanctions or not route or getattr(view, "is_protocol", False):
            return None
        if route.app_name == "admin" or route.url_name in ALWAYS_OPEN:
            return None
        address = "" if request.user.is_staff else request_address(request)
        try:
            policy.check_ban(current_player(request).pk, address)
        except RefusalError as refusal:
            if wants_json(request):
                return refusal_response(request, refusal)
            return render(request, "moderation/banned.html", {"refusal": refusal}, status=403)
        return None
