"""How a room's record begins and ends."""

import secrets
from collections.abc import Callable, Iterator
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.dispatch import Signal
from django.utils import timezone
from django.utils.translation import gettext as _

from rooms.cluster.bus import bus
from rooms.cluster.events import RoomsChanged
from rooms.exceptions import RefusalError
from rooms.games import get_game
from rooms.messages import Params
from rooms.models import Admission, Game, ReservedCode, Seat, Server, Submission
from rooms.moderation.models import Report
from rooms.moderation.policy import policy
from rooms.ratelimit import check_room_limit, purge_rate_limits

CODE_LENGTH = 6
CODE_TRIES = 50
BATCH = 500
KEEP_SUBMISSIONS = timedelta(minutes=10)

# Sent after each sweep, for apps that have old rows of their own to delete.
swept = Signal()


def built_in_game(slug: str) -> Game:
    return Game.objects.get(kind=slug, built_in=True)


def open_room(
    server: Server, address: str, password: str = "", also: Callable[[Server], None] | None = None
) -> Server:
    """Saves a new room, and its game if that is new too. A refusal saves nothing.

    Hashing a password is slow, so with one, do not call this in a transaction.
    """
    game = server.game
    policy.check_new_room()
    policy.check_words(server.name, server.description, str(game) if game.is_from_clients else "")
    if password:
        policy.check_game(game.kind, game.pk or entry_id(game))
        # Outside the transaction, so that every hash counts toward the limit.
        check_room_limit(address)
        server.visibility, server.password = Server.Visibility.PASSWORD, make_password(password)
    with transaction.atomic():
        if not password:
            check_room_limit(address)
        if game.pk is None:
            # The lock keeps the entry from leaving with another room meanwhile.
            server.game = Game.objects.select_for_update().get_or_create(
                kind=game.kind, name=game.name, version=game.version, built_in=False
            )[0]
        policy.check_game(game.kind, server.game_id)
        store_room(server)
        if also:
            also(server)
        return server


def entry_id(game: Game) -> int | None:
    same = Game.objects.filter(kind=game.kind, name=game.name, version=game.version, built_in=False)
    return same.values_list("pk", flat=True).first()


def store_room(server: Server) -> Server:
    """Checks no limit and no policy, so it is only for rooms that the site opens by itself."""
    server.keep_empty = server.keep_empty or server.kind.keep_empty
    server.expires_at = timezone.now() + server.keep_empty
    server.state_version = server.kind.room_for(server.options).state_version
    save_with_free_code(server)
    bus.publish(RoomsChanged([server.pk]))
    return server


def unreserved_codes(kind: str) -> Iterator[str]:
    """Random ones, which a room may have. Raises RefusalError once too many were drawn."""
    alphabet = get_game(kind).code_alphabet
    for _try in range(CODE_TRIES):
        code = "".join(secrets.choice(alphabet) for _place in range(CODE_LENGTH))
        if not ReservedCode.objects.filter(code=code).exists():
            yield code
    raise RefusalError("no_codes_left")


def save_with_free_code(server: Server, update_fields: list[str] | None = None) -> None:
    for code in unreserved_codes(server.game.kind):
        server.code = code
        try:
            with transaction.atomic():
                server.save(update_fields=update_fields)
        except IntegrityError:
            if name_is_taken(server):
                message = _("This game already has a room of that name.")
                raise RefusalError("name_already_exists", message, 409) from None
        else:
            return


def reserve_code(kind: str) -> str:
    """A code for a series of rooms, until `release_code`."""
    code = next(c for c in unreserved_codes(kind) if not Server.objects.filter(code=c).exists())
    return ReservedCode.objects.create(code=code, kind=kind).code


@transaction.atomic
def pass_code(code: str, server: Server) -> None:
    """Gives a new room a reserved code."""
    withdraw_code(code, Server.objects.all())
    server.code = code
    server.save(update_fields=["code"])


@transaction.atomic
def withdraw_code(code: str, servers: QuerySet[Server]) -> None:
    """If one of these rooms has that reserved code, it gets an ordinary one."""
    ReservedCode.objects.select_for_update().get(code=code)
    if former := servers.filter(code=code).only("game").first():
        save_with_free_code(former, ["code"])
        bus.publish(RoomsChanged([former.pk]))


def release_code(code: str) -> None:
    ReservedCode.objects.filter(code=code).update(released_at=timezone.now())


def name_is_taken(server: Server) -> bool:
    others = Server.objects.filter(
        game=server.game, name=server.name, name_is_unique=True, ended_at=None
    )
    return server.name_is_unique and others.exclude(pk=server.pk).exists()


def set_locked(server: Server, locked: bool) -> None:
    server.locked = locked
    server.save(update_fields=["locked"])
    bus.publish(RoomsChanged([server.pk]))


@transaction.atomic
def end_rooms(servers: QuerySet[Server], why: Params | None = None) -> int:
    """Ends rooms for good and closes their sockets. The row stays, and keeps its code."""
    unended = servers.filter(ended_at=None).order_by("pk").select_for_update(of=["self"])
    ids = list(unended.values_list("pk", flat=True))
    for start in range(0, len(ids), BATCH):
        batch = ids[start : start + BATCH]
        Server.objects.filter(pk__in=batch).update(ended_at=timezone.now(), member_count=0)
        Admission.objects.filter(server__in=batch).delete()
        Seat.objects.filter(server__in=batch).delete()
        Report.objects.on_rooms(batch).update(status=Report.Status.ENDED)
        delete_unused_games(Game.objects.filter(pk__in=game_ids(batch)))
        bus.publish(RoomsChanged(batch, why or {}))
    return len(ids)


def game_ids(server_ids: list[int]) -> set[int]:
    return set(Server.objects.filter(pk__in=server_ids).values_list("game", flat=True))


def delete_unused_games(games: QuerySet[Game]) -> None:
    """An entry that clients brought goes with its last room, unless staff have touched it."""
    untouched = games.filter(built_in=False, catalogued=False, featured=False, enabled=True)
    for game in untouched.select_for_update():
        if not game.servers.filter(ended_at=None).exists():
            built_in = built_in_game(game.kind)
            game.servers.update(game=built_in)
            game.scores.update(game=built_in)
            game.delete()


def sweep() -> None:
    """Ends abandoned rooms, and deletes those that ended long enough ago."""
    now = timezone.now()
    end_rooms(Server.objects.filter(lease="", expires_at__lte=now))
    rested = now - timedelta(days=settings.CODE_REST_DAYS)
    ReservedCode.objects.filter(released_at__lt=rested).delete()
    old = Server.objects.filter(ended_at__lt=rested)
    Server.objects.filter(pk__in=list(old.values_list("pk", flat=True)[:BATCH])).only("pk").delete()
    Submission.objects.filter(created_at__lt=now - KEEP_SUBMISSIONS).delete()
    purge_rate_limits()
    swept.send(None)
