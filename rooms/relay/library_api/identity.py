"""Who is calling. On another origin there are no cookies, so the library keeps a signed id."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any
from uuid import UUID

from django.core.signing import BadSignature, Signer
from django.http import HttpRequest

from rooms import access, players
from rooms.addresses import is_own_origin, request_address
from rooms.models import Player, Role, Server
from rooms.moderation.policy import policy
from rooms.runtime.calls import ask
from rooms.runtime.claims import claim_seat
from rooms.runtime.joining import Joining
from rooms.runtime.members import Client
from rooms.runtime.seating import Seating
from rooms.validators import validate_name

Ticket = dict[str, object]


def signer() -> Signer:
    return Signer(salt="rooms.relay.identity", sep=".")


class Identity:
    """Somebody who wants a seat. Nothing is stored about them until `saved`."""

    def __init__(self, request: HttpRequest, signed: str, name: str) -> None:
        origin = request.headers.get("Origin", "")
        self._has_cookie = is_own_origin(origin, request.get_host(), secure=request.is_secure())
        self.player = players.current_player(request) if self._has_cookie else guest(signed)
        self.address = request_address(request)
        policy.check_ban(self.player.pk, self.address)
        is_free = name.strip() and not policy.find_rename(self.player.pk)
        self.typed_name = validate_name(name) if is_free else ""

    def saved(self) -> Player:
        self.player = players.save_guest(self.player, self.address)
        return self.player

    def check_may_join(self, server: Server, role: Role) -> None:
        """Raises the RefusalError that `claim` would, before anything is stored or hashed."""
        client = Client(self.address, role, player_id=self.player.pk)
        client.is_returning = access.is_returning(self.player, server, role)
        ask(server, Joining.check, client)

    def claim(
        self, server: Server, role: Role, method: Callable[..., str] = Seating.claim, *args: Any
    ) -> Ticket:
        client = Client(self.address, role, name=self.typed_name)
        if self.player.pk is None:
            self.check_may_join(server, role)  # A refusal must not use up the address's guests.
        key = claim_seat(server, self.saved(), client, method, *args).key
        access.admit(self.player, server)
        signed = None if self._has_cookie else signer().sign(self.player.uid.hex)
        return {"id": server.uid, "token": key, "identity": signed}


def guest(signed: str) -> Player:
    """An identity that is not ours makes a new guest."""
    with suppress(BadSignature):
        uid = UUID(signer().unsign(signed))
        return Player.objects.filter(uid=uid).first() or players.new_guest(uid)
    return players.new_guest()
