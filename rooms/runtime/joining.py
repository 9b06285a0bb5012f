"""Who may join a room. Every socket and every request for a seat passes this one check."""

from functools import partial

from django.conf import settings

from rooms.cluster.load import load_monitor
from rooms.exceptions import RefusalError
from rooms.models import Role
from rooms.moderation.policy import policy
from rooms.runtime.context import RoomContext
from rooms.runtime.members import Client
from rooms.runtime.timers import Timer

RESERVE_SECONDS = 15


class Joining:
    def __init__(self, context: RoomContext) -> None:
        self._context = context
        # Seats that were claimed, and whose socket is yet to come.
        self.reserved: dict[str, tuple[Role | None, Timer]] = {}

    def count(self, role: Role = Role.PLAYER) -> int:
        """With those that are reserved."""
        present = self._context.members if role is Role.PLAYER else self._context.watchers
        coming = (each is role and key not in present for key, (each, _) in self.reserved.items())
        return len(present) + sum(coming)

    def is_full(self, role: Role = Role.PLAYER) -> bool:
        limit = self._context.config.limit if role is Role.PLAYER else settings.WATCHERS_PER_ROOM
        return 0 < limit <= self.count(role)

    def check(self, client: Client) -> None:
        """Raises a RefusalError whose code is also a close code."""
        config = self._context.config
        has_place = client.seat_id in self._context.members or client.seat_id in self.reserved
        policy.check_game(config.kind, config.game_id)
        policy.check_ban(client.player_id, client.address, client.seat_id)
        if has_place or client.role not in (Role.PLAYER, Role.WATCHER):
            return
        if client.role is Role.PLAYER:
            policy.check_newcomer(config.id, client.player_id, client.address)
        if config.locked and not self._context.hooks.passes_lock(client):
            raise RefusalError("room_locked")
        if not client.is_returning:
            load_monitor.check_newcomer()
        if self.is_full(client.role):
            raise RefusalError("room_full")

    def reserve(self, client: Client) -> None:
        self.cancel(client.seat_id)
        timer = self._context.timers.after(RESERVE_SECONDS, partial(self.cancel, client.seat_id))
        self.reserved[client.seat_id] = client.role, timer

    def cancel(self, seat_id: str) -> None:
        if reservation := self.reserved.pop(seat_id, None):
            reservation[1].cancel()
            self._context.occupancy_changed()
