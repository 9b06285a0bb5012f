"""What every page's template gets."""

from functools import cache
from typing import Any

from django.http import HttpRequest
from django.utils.crypto import salted_hmac
from django.utils.functional import SimpleLazyObject
from django.utils.html import json_script
from django.utils.translation import get_language

from rooms.avatars import AVATARS
from rooms.database_status import database_status
from rooms.messages import MESSAGES
from rooms.moderation.policy import policy
from rooms.player_data import all_player_data
from rooms.players import current_player


@cache
def message_texts(language: str) -> str:
    """A <script> element. `language` is the active one."""
    return json_script({code: text for code, (_, text) in MESSAGES.items()}, "message-texts")


def page_context(request: HttpRequest) -> dict[str, Any]:
    def fingerprint() -> str:
        """Lets identity.js see that somebody else now uses the browser."""
        player = current_player(request)
        digest = salted_hmac("rooms.players.mark", player.uid.hex).hexdigest()[:16]
        return f"{'account' if player.user_id else 'guest'} {digest}"

    return {
        "me": SimpleLazyObject(lambda: current_player(request)),
        "player_fingerprint": fingerprint,
        "avatars": AVATARS,
        "player_data": all_player_data,
        "announcements": policy.announcements,
        "database_problem": lambda: database_status.problem and database_status.notice().message,
        "message_texts": lambda: message_texts(get_language()),
    }
