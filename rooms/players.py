"""Who is playing: an account, or a guest, who is a signed cookie until they do something."""

from datetime import timedelta
from uuid import UUID, uuid4

from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.auth.models import User
from django.contrib.sessions.backends.db import SessionStore
from django.core.signing import BadSignature, TimestampSigner
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.cache import patch_cache_control
from django.utils.deprecation import MiddlewareMixin

from rooms import seats
from rooms.addresses import request_address
from rooms.cluster.bus import bus
from rooms.cluster.events import MemberChanged
from rooms.envelope import Notice
from rooms.models import Player
from rooms.names import generated_name
from rooms.prepared import first, prepared
from rooms.ratelimit import check_guest_limit

# Holds a guest's uid, or an account's session, so that it dies with that session.
COOKIE = "gamesite_player"
COOKIE_AGE = timedelta(days=365)
SESSION_PREFIX = "session."
REQUEST_KEY = "gamesite.player"


def signer() -> TimestampSigner:
    return TimestampSigner(salt=COOKIE)


def read_cookie(cookie: str) -> str:
    try:
        return signer().unsign(cookie, max_age=COOKIE_AGE)
    except BadSignature:
        return ""


def new_guest(uid: UUID | None = None) -> Player:
    uid = uid or uuid4()
    return Player(uid=uid, name=generated_name(uid.hex))


def guest_from_cookie(cookie: str) -> Player:
    """The cookie's guest, who may be unsaved. Any other cookie makes a new guest."""
    try:
        uid = UUID(read_cookie(cookie))
    except ValueError:
        return new_guest()
    player = first(_players_with_uid(uid)) or new_guest(uid)
    return new_guest() if player.user_id else player


@prepared
def _players_with_uid(uid: UUID) -> QuerySet[Player]:
    return Player.objects.filter(uid=uid)


def player_of_account(user: User) -> Player:
    return Player.objects.get_or_create(user=user, defaults={"name": new_guest().name})[0]


def player_from_cookie(cookie: str) -> Player:
    """The player behind a socket, which has cookies but no request."""
    held = read_cookie(cookie)
    if not held.startswith(SESSION_PREFIX):
        guest = guest_from_cookie(cookie)
        # A plain client's seat has no row, so nothing else would show that they are in a room.
        return guest if note_play(guest) else new_guest(guest.uid)
    request = HttpRequest()
    request.session = SessionStore(held.removeprefix(SESSION_PREFIX))
    user = get_user(request)
    return player_of_account(user) if user.is_authenticated else new_guest()


def current_player(request: HttpRequest) -> Player:
    if REQUEST_KEY not in request.META:
        # An error page can be drawn before the middleware has set the user.
        user = getattr(request, "user", None)
        if user and user.is_authenticated:
            play_as(request, player_of_account(user))
        else:
            play_as(request, guest_from_cookie(request.COOKIES.get(COOKIE, "")))
    player: Player = request.META[REQUEST_KEY]
    return player


def play_as(request: HttpRequest, player: Player) -> None:
    request.META[REQUEST_KEY] = player


def saved_player(request: HttpRequest) -> Player:
    play_as(request, player := save_guest(current_player(request), request_address(request)))
    return player


def save_guest(player: Player, address: str) -> Player:
    if player.pk is not None and note_play(player):
        return player
    check_guest_limit(address)
    # Two requests of one guest may race to save them.
    guest = Player(uid=player.uid, name=player.name, chosen_avatar=player.chosen_avatar)
    Player.objects.bulk_create([guest], ignore_conflicts=True)
    return _players_with_uid(player.uid)[0]


def note_play(player: Player) -> bool:
    """Keeps a stored guest from being purged. False if that has just happened."""
    if player.user_id or timezone.now() - player.played_at < timedelta(days=1):
        return True
    player.played_at = timezone.now()
    return bool(Player.objects.filter(pk=player.pk).update(played_at=player.played_at))


@transaction.atomic
def rename_player(player: Player, name: str, notice: Notice | None = None) -> None:
    """With a moderator's `notice`, also the seats that have a name of their own."""
    player.name = name
    player.save(update_fields=["name"])
    present = player.seats.filter(removed=False)
    seats.change(present if notice else present.filter(own_name=""), name=name)
    bus.publish(MemberChanged(player_id=player.pk, name=name, notice=notice))


@transaction.atomic
def set_avatar(player: Player, avatar: str) -> None:
    """In all their rooms too. An empty one changes nothing."""
    if avatar and avatar != player.avatar:
        player.chosen_avatar = avatar
        player.save(update_fields=["chosen_avatar"])
        seats.change(player.seats.filter(removed=False))
        bus.publish(MemberChanged(player_id=player.pk))


def set_persistent_cookie(response: HttpResponse, name: str, value: str) -> None:
    path, secure = settings.SESSION_COOKIE_PATH, settings.SESSION_COOKIE_SECURE
    response.set_cookie(
        name, value, COOKIE_AGE, path=path, secure=secure, httponly=True, samesite="Lax"
    )
    patch_cache_control(response, private=True)


class PlayerCookieMiddleware(MiddlewareMixin):
    """Sets or renews the cookie on every response that asked who the player is."""

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        # Another site's form arrives without the cookie, and must not replace it.
        foreign = request.method == "POST" and COOKIE not in request.COOKIES
        if REQUEST_KEY in request.META and not (foreign and response.status_code >= 400):
            player = current_player(request)
            session = f"{SESSION_PREFIX}{request.session.session_key}"
            held = session if player.user_id else player.uid.hex
            set_persistent_cookie(response, COOKIE, signer().sign(held))
        return response
