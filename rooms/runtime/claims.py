"""Getting a key to a seat, and using it. Pages, the library and the quiz all come this way."""

from collections.abc import Callable
from typing import Any, NamedTuple

from rooms import access, seats
from rooms.models import Player, Role, Server
from rooms.moderation.policy import policy
from rooms.runtime.calls import ask
from rooms.runtime.members import Client
from rooms.runtime.seating import Seating


class Claim(NamedTuple):
    seat_id: str
    key: str


def claim_seat(
    server: Server,
    player: Player | None,
    client: Client,
    method: Callable[..., str] = Seating.claim,
    *args: Any,
) -> Claim:
    """Raises RefusalError. A name in `client` was typed, and becomes the player's name too.

    A game's own `method` takes the arguments of `Seating.claim`, and then `args`.
    """
    key, own_ids = seats.new_key(), []
    client.key_hash, client.has_own_name = seats.hash_key(key), bool(client.name)
    client.is_returning = access.is_returning(player, server, client.role)
    if player:
        client.avatar = player.avatar
        if not client.name or policy.find_rename(player.pk):
            client.name = player.name
        client.player_id, own_ids = player.pk, seats.own_ids(server, player, client.role)
    seat_id = ask(server, method, client, own_ids, *args)
    if player and client.name != player.name:
        # Seats that they have already keep their names: two tabs can be two players.
        Player.objects.filter(pk=player.pk).update(name=client.name)
    return Claim(seat_id, key)


def client_with_key(server: Server, key: str, address: str) -> Client | None:
    """None unless the key is good for this room."""
    if not (seat := seats.find(server, seats.hash_key(key))):
        return None
    role, player = Role(seat.role), seat.player
    if role is Role.MODERATOR and not (player and access.is_moderator(player)):
        return None
    client = Client(address, role, player_id=seat.player_id, name=seat.name, seat_id=seat.pk)
    client.key_hash, client.avatar = seat.key_hash, player.avatar if player else ""
    client.joined_at = seat.joined_at.timestamp() if seat.joined_at else 0.0
    client.is_returning = bool(seat.joined_at) or access.is_returning(player, server, role)
    return client
