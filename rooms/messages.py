"""The text of each refusal, notice and close that a socket can get.

Pages get a code and its parameters, and fill in the text themselves (static/rooms/text.js).
"""

from datetime import datetime

from django.conf import settings
from django.utils import formats, timezone
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

# Besides a text's placeholders: `cause` names a more exact text than the code does, `text` is
# used as it is, and `until` (ISO 8601) and `reason` each add a sentence.
Params = dict[str, str | int]

# By code: the HTTP status and the text. A game may add its own.
MESSAGES: dict[str, tuple[int, StrOrPromise]] = {
    "goodbye": (200, _("You have left this room.")),
    "come_back": (503, _("The room is restarting. Connect again.")),
    "unavailable": (503, _("The server is busy. Try again in a moment.")),
    "disk_full": (503, _("The server’s disk is full, so saving may fail until space is freed.")),
    "database_locked": (
        503,
        _("The server’s database is locked or slow, so changes have to wait."),
    ),
    "database_read_only": (503, _("The server’s database is read-only, so nothing can be saved.")),
    "database_down": (503, _("The server cannot reach its database, so nothing can be saved.")),
    "not_found": (404, _("This room has ended, or never existed.")),
    "password_needed": (403, _("This room asks for a password.")),
    "wrong_password": (403, _("That is not the password. Capital letters matter.")),
    "not_owner": (403, _("Only the room’s creator can do that.")),
    "room_ended": (404, _("This room has been closed.")),
    "room_full": (409, _("This room is full.")),
    "room_locked": (403, _("This room is locked, so nobody new can join.")),
    "removed": (403, _("You were removed from this room.")),
    "removed_by_creator": (403, _("The room’s creator removed you.")),
    "replaced": (409, _("Your seat is now in use in another tab or on another device.")),
    "unknown_seat": (404, _("This room has ended, or your seat in it is no longer yours.")),
    "watching": (403, _("You are only watching.")),
    "too_few_players": (409, _("The game needs more players.")),
    "not_started": (409, _("The game has not started yet.")),
    "other_version": (
        409,
        _("This game was updated. Everybody in the room needs to reload the page."),
    ),
    "too_many_scores": (
        429,
        _("A score was not stored, because a player may have at most %(max)s in an hour."),
    ),
    "not_text": (400, _("Send text frames, not binary ones.")),
    "too_fast": (429, _("You sent too much, too quickly.")),
    "too_slow": (408, _("Your connection could not keep up with the room.")),
    "too_big": (413, _("That message was too large.")),
    "request_too_big": (413, _("A request may hold at most %(max)s bytes.")),
    "too_many_sockets": (429, _("Too many connections are open from your network.")),
    "site_full": (503, _("The site is as full as it can be. Try again in a minute.")),
    "no_new_rooms": (503, _("The site takes no new rooms for now, because of maintenance.")),
    "no_codes_left": (503, _("This site has no room codes left for now.")),
    "game_off": (403, _("This game is switched off for now.")),
    "no_chat": (400, _("This room has no chat.")),
    "chat_too_fast": (429, _("Chat takes one line every %(seconds)s seconds.")),
    "too_long": (400, _("Use at most %(max)s characters.")),
    "too_many_accents": (400, _("That has too many accents on one letter.")),
    "invisible": (400, _("Use at least one visible character.")),
    "blocked_word": (400, _("That has a word that this site does not allow.")),
    "muted": (403, _("A moderator has muted you.")),
    "unmuted": (200, _("You are no longer muted.")),
    "renamed": (403, _("A moderator has changed your name.")),
    "name_is_fixed": (403, _("A moderator has chosen that name, so it cannot be changed.")),
    "name_restored": (200, _("A moderator has given you your name back.")),
    "kicked": (403, _("A moderator has removed you from this room.")),
    "banned": (403, _("A moderator has banned you from this site.")),
    "address_banned": (403, _("A moderator has banned your network from this site.")),
    "neighbour_banned": (
        403,
        _(
            "Somebody on your network was banned from this room, so for up to an hour it takes "
            "no new visitors from there. Other rooms are open."
        ),
    ),
    "closed": (200, _("A moderator has closed this room.")),
    "locked": (200, _("A moderator has locked this room.")),
    "unlocked": (200, _("A moderator has unlocked this room.")),
    "unlisted": (200, _("A moderator has taken this room off the lobby.")),
    "locked_instead": (
        200,
        _("An unlisted room asks for no password, so a room that had one is now locked."),
    ),
    "voided": (200, _("A moderator has voided your score of %(points)s in %(game)s.")),
    "restored": (200, _("A moderator has restored your score of %(points)s in %(game)s.")),
    "until": (200, _("It lasts until %(until)s.")),
    "reason": (200, _("Reason: %(reason)s")),
}


def format_message(code: str, params: Params) -> str:
    """For plain clients and HTTP replies."""
    if "text" in params:
        return str(params["text"])
    if until := params.get("until"):
        local = timezone.localtime(datetime.fromisoformat(str(until)))
        is_english = get_language() == settings.LANGUAGE_CODE
        style = "j M Y, H:i" if is_english else "DATETIME_FORMAT"
        params = params | {"until": f"{formats.date_format(local, style)} {local.tzname()}"}
    keys = [params.get("cause", code), *(key for key in ("until", "reason") if params.get(key))]
    return " ".join(str(MESSAGES[str(key)][1]) % params for key in keys)
