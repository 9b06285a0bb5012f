"""What every page's template gets, besides its player."""

from typing import Any

from django.http import HttpRequest

from rooms.messages import MESSAGES
from rooms.moderation.policy import policy


def page_context(request: HttpRequest) -> dict[str, Any]:
    return {
        "announcements": policy.announcements,
        "message_texts": lambda: {code: text for code, (_, text) in MESSAGES.items()},
    }
