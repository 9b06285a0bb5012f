"""Keeps the member counts in the database and in the lobby fresh, a few times a second."""

import asyncio
from functools import partial

from django.db import Error

from rooms.runtime import records
from rooms.runtime.bus import CountsChanged, bus
from rooms.runtime.keeper import Keeper
from rooms.runtime.tasks import spawn
from rooms.runtime.writer import Writer

INTERVAL_SECONDS = 0.25


class Census:
    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._changed: dict[int, Keeper] = {}
        self._task: asyncio.Task[None] | None = None

    def note(self, keeper: Keeper) -> None:
        self._changed[keeper.record.id] = keeper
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
            server_id: 0 if keeper.leaving else len(keeper.room.members)
            for server_id, keeper in changed.items()
        }
        rows = [(changed[server_id].record, count) for server_id, count in sorted(counts.items())]
        try:
            await self._writer.run(partial(records.write_counts, rows))
        except Error:
            self._changed = changed | self._changed
            return
        if listed := {key: count for key, count in counts.items() if changed[key].record.listed}:
            await bus.send(CountsChanged(listed))
