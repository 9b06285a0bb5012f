"""Who a host is to moderators. A plain client has no seat, so its key stands for it."""

from uuid import NAMESPACE_OID, uuid5

from msgspec.structs import replace

from buzzar.protocol import Credentials
from rooms.languages import HOST_NAME
from rooms.models import Role
from rooms.moderation.policy import policy
from rooms.runtime.members import Client, Connection, Member
from rooms.runtime.seating import new_member


def plain_host(client: Client, credentials: Credentials, owner_id: int | None) -> Client:
    """The same on every socket. Without a cookie, the room's creator answers for their key."""
    seat_id = str(uuid5(NAMESPACE_OID, credentials.key_hash or ""))
    player_id = client.player_id or owner_id
    return replace(client, role=Role.HOST, name=HOST_NAME, seat_id=seat_id, player_id=player_id)


def host_behind(connection: Connection, credentials: Credentials, owner_id: int | None) -> Member:
    """The sender of a host's command. Raises RefusalError if they are banned."""
    if connection.watcher and connection.client.key_hash == credentials.key_hash:
        return connection.watcher
    client = plain_host(connection.client, credentials, owner_id)
    policy.check_ban(client.player_id, client.address, client.seat_id)
    return new_member(client, client.seat_id, Role.HOST)
