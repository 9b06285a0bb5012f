"""Tells the room of a known group when to start."""

from functools import partial

from django.conf import settings

from rooms.runtime import queries
from rooms.runtime.context import RoomContext
from rooms.runtime.timers import Timer


class Group:
    def __init__(self, context: RoomContext) -> None:
        self._context = context
        self._deadline: Timer | None = None
        context.awaits_group = context.config.awaited_group

    def check(self) -> None:
        """Call when somebody comes or goes. The wait begins with the first to come."""
        context = self._context
        if not context.awaits_group or context.timers.stopped:
            return
        here = {each.player_id or each.id for each in context.members.values() if each.connection}
        if len(here) >= context.config.group_size:
            context.timers.after(0, self._start)  # After the newcomer's `on_join`.
        elif here and not self._deadline:
            self._deadline = context.timers.after(settings.GROUP_WAIT_SECONDS, self._start)

    def _start(self) -> None:
        context, self._deadline = self._context, None
        if context.awaits_group and any(each.connection for each in context.members.values()):
            context.awaits_group = False
            context.store.save(partial(queries.write_group_started, context.config.id))
            context.hooks.on_group_ready()
