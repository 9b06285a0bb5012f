"""Keeps the member counts in the database and in the lobby fresh, a few times a second."""

import asyncio
from functools import partial

from django.db import Error

from rooms.cluster.bus import bus
from rooms.cluster.events import CountsChanged
from rooms.runtime import queries
from rooms.runtime.runner import RoomRunner
from rooms.runtime.writer import Writer
from rooms.tasks import spawn

INTERVAL_SECONDS = 0.25


class MemberCounts:
    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._changed: dict[int, RoomRunner] = {}
        self._task: asyncio.Task[None] | None = None

    def update(self, runner: RoomRunner) -> None:
        self._changed[runner.context.config.id] = runner
        self._task = self._task or spawn(self._report())

    async def _report(self) -> None:
        try:
            while self._changed:
                await self._report_once()
                await asyncio.sleep(INTERVAL_SECONDS)
        finally:
            self._task = None

    async def _report_once(self) -> None:
        changed, self._changed = self._changed, {}
        counts = {
            server_id: 0 if runner.stopping else len(runner.context.members)
            for server_id, runner in changed.items()
        }
        rows = [
            (changed[server_id].context.config, count)
            for server_id, count in sorted(counts.items())
        ]
        try:
            await self._writer.run(partial(queries.write_counts, rows))
        except Error:
            self._changed = changed | self._changed
            return
        if listed := {
            key: count for key, count in counts.items() if changed[key].context.config.listed
        }:
            await bus.send(CountsChanged(listed))
