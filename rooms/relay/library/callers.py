"""Who is calling. On another origin there are no cookies, so the library keeps an identity."""

from contextlib import suppress
from uuid import UUID, uuid4

from django.core.exceptions import ValidationError
from django.core.signing import BadSignature, Signer
from django.http import HttpRequest

from rooms import players
from rooms.addresses import is_own_origin, request_address
from rooms.allowances import spend_new_guest
from rooms.models import Player
from rooms.moderation.models import Sanction
from rooms.moderation.policy import policy
from rooms.names import clean_name
from rooms.refusals import RefusalError
from rooms.runtime.members import Visitor


def signer() -> Signer:
    return Signer(salt="rooms.relay.identity", sep=".")


class Caller:
    """Somebody who wants a seat. Nothing is stored about them until `saved`."""

    def __init__(self, request: HttpRequest, identity: str, name: str) -> None:
        origin = request.headers.get("Origin", "")
        self._has_cookie = is_own_origin(origin, request.get_host(), secure=request.is_secure())
        self.player = players.current_player(request) if self._has_cookie else guest(identity)
        self.address = request_address(request)
        self.seat = str(uuid4())
        policy.check_ban(self.player.pk, self.address)
        renamed = policy.sanction(Sanction.Kind.RENAME, self.player.pk)
        self.name = allowed_name(name) if name.strip() and not renamed else self.player.name

    @property
    def visitor(self) -> Visitor:
        return Visitor(self.address, seat=self.seat, player_id=self.player.pk, name=self.name)

    @property
    def identity(self) -> str | None:
        return None if self._has_cookie else signer().sign(self.player.uid.hex)

    def saved(self) -> Player:
        if self.player.pk is None:
            spend_new_guest(self.address)
            self.player = Player.objects.get_or_create(
                uid=self.player.uid, defaults={"name": self.name}
            )[0]
        elif self.name != self.player.name and not self._has_cookie:
            # Seats that they have already keep their names: two tabs can be two players.
            Player.objects.filter(pk=self.player.pk).update(name=self.name)
        return self.player


def guest(identity: str) -> Player:
    """An identity that is not ours makes a new guest."""
    with suppress(BadSignature):
        uid = UUID(signer().unsign(identity))
        return Player.objects.filter(uid=uid).first() or players.new_guest(uid)
    return players.new_guest()


def allowed_name(text: str, most: int | None = None) -> str:
    try:
        name = clean_name(text, most)
    except ValidationError as error:
        raise RefusalError("invalid_name", error.messages[0]) from None
    policy.check_words(name)
    return name
