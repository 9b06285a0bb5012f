"""What the site itself stores, for the privacy page."""

from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.messages.storage.cookie import CookieStorage
from django.contrib.sessions.models import Session
from django.utils.translation import gettext as _

from rooms import players
from rooms.accounts import backend, new_code
from rooms.accounts.models import RecoveryCode
from rooms.games import all_games
from rooms.lifecycle import KEEP_SUBMISSIONS
from rooms.models import (
    Admission,
    Best,
    Player,
    RateLimit,
    Score,
    Seat,
    Server,
    StateChange,
    Submission,
)
from rooms.ratelimit import CODE_MEMORY_SECONDS
from rooms.stored_data import BrowserData, Cookie, Entry, StoredData, with_duration
from rooms.views.languages import TIME_ZONE_COOKIE


def entries() -> list[Entry]:
    return [*about_players(), *about_rooms(), *about_requests(), *in_the_browser()]


def about_players() -> list[Entry]:
    return [
        StoredData(
            _("Guests"),
            _(
                "A random id, your name, your avatar, and when you first and last played. "
                "None of it is stored while you only look around. Other players see the name "
                "and the avatar."
            ),
            with_duration(
                _(
                    "A guest who has nothing else in this list is deleted after this time without "
                    "playing: %(time)s."
                ),
                timedelta(days=settings.KEEP_GUEST_DAYS),
            ),
            (Player,),
        ),
        StoredData(
            _("Accounts"),
            _(
                "If you make one: your username, hashes of your password and recovery code, when "
                "you signed up and last signed in, and a session for each browser in which you are "
                "signed in. The site asks for no email address."
            ),
            _("Until you delete your data. A session ends when you sign out or it expires."),
            (User, Session, RecoveryCode),
        ),
        StoredData(
            _("Scores"),
            _("The game, your points and the time. Leaderboards show them to anybody, by name."),
            _("Until you delete your data."),
            (Score, Best),
        ),
    ]


def about_rooms() -> list[Entry]:
    quick = max(settings.KEEP_QUICK_SECONDS, settings.KEEP_UNOWNED_RELAY_SECONDS)
    periods = [(str(game.title), game.keep_empty) for game in all_games()]
    periods.append((_("Rooms that are opened automatically, at most"), timedelta(seconds=quick)))
    return [
        StoredData(
            _("Rooms"),
            _(
                "A room’s name, description and settings, a hash of its password, who created it, "
                "and the state of its game. The lobby shows all but unlisted rooms to anybody."
            ),
            with_duration(
                _(
                    "A room is deleted this long after it ends: %(time)s. It ends when it is "
                    "closed, or when it has been empty for:"
                ),
                timedelta(days=settings.CODE_REST_DAYS),
            ),
            (Server, StateChange),
            tuple(periods),
        ),
        StoredData(
            _("Your place in a room"),
            _("Which rooms you have entered, when, and your name in each."),
            _("Until the room ends."),
            (Seat, Admission),
        ),
        StoredData(
            _("Your IP address"),
            _("The address from which you last entered each room. Only moderators see it."),
            with_duration(
                _("Until the room ends, and at most: %(time)s."),
                timedelta(days=settings.EVIDENCE_DAYS),
            ),
        ),
        StoredData(
            _("Chat"),
            _("A room’s latest messages. Its members and moderators can read them."),
            _("In the server’s memory, until the room is empty. A report stores a copy."),
        ),
    ]


def about_requests() -> list[Entry]:
    return [
        StoredData(
            _("Limits against abuse"),
            _(
                "Counters of wrong passwords, new rooms and the like, and which room codes your "
                "network has used. They hold a hash in place of your address or username."
            ),
            with_duration(
                _("A counter is kept until its limit has run out. A used code is kept: %(time)s."),
                timedelta(seconds=CODE_MEMORY_SECONDS),
            ),
            (RateLimit,),
        ),
        StoredData(
            _("Forms"),
            _("The encrypted reply to a form, so that a double click acts only once."),
            with_duration(_("Time kept: %(time)s."), KEEP_SUBMISSIONS),
            (Submission,),
        ),
    ]


def in_the_browser() -> list[Entry]:
    year = players.COOKIE_AGE
    return [
        Cookie(players.COOKIE, _("Says which player you are. Each visit renews it."), year),
        Cookie(
            settings.CSRF_COOKIE_NAME,
            _("Keeps other sites from sending forms in your name."),
            timedelta(seconds=settings.CSRF_COOKIE_AGE or 0),
        ),
        Cookie(settings.SESSION_COOKIE_NAME, _("Keeps you signed in to an account."), year),
        Cookie(
            backend.COOKIE,
            _("Remembers that you have signed in here, so that nobody can lock you out."),
            year,
        ),
        Cookie(
            new_code.COOKIE,
            _("Holds a new recovery code, encrypted, while you write it down."),
            timedelta(seconds=new_code.SHOWN_SECONDS),
        ),
        Cookie(
            settings.LANGUAGE_COOKIE_NAME,
            _("Your language, if you choose one."),
            timedelta(seconds=settings.LANGUAGE_COOKIE_AGE),
        ),
        Cookie(TIME_ZONE_COOKIE, _("Your time zone, so that times are shown in it.")),
        Cookie(CookieStorage.cookie_name, _("Takes a message such as “Saved” to the next page.")),
        BrowserData(
            _(
                "Until you close the tab: the key to your seat, what you have typed or not yet "
                "sent, and the announcements that you have dismissed."
            )
        ),
        BrowserData(
            _(
                "Until you clear the browser’s data: whether sound is on, and a mark that tells "
                "when another player starts to use this browser."
            )
        ),
    ]
