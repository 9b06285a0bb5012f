"""A room's stored state is its snapshot, `Server.state`, and then its `StateChange` rows."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from django.db import connection, transaction
from django.db.models import Value

from rooms.models import Server, StateChange
from rooms.runtime.changes import apply_changes
from rooms.runtime.config import RoomConfig

# Old versions of SQLite take 999 parameters.
ROOMS_PER_STATEMENT = 300
# Written by hand, since the ORM cannot check many fences and insert in one statement.
APPEND = """
    INSERT INTO rooms_statechange (server_id, text)
    SELECT room.id, new.column3 FROM (VALUES {rows}) AS new CROSS JOIN rooms_server AS room {index}
    WHERE room.id = new.column1 AND room.fence = new.column2 AND room.lease <> '' {lock}
"""
CLAUSES = {
    # In the row itself it would read past the whole snapshot to reach the fence.
    "sqlite": {"index": "INDEXED BY fences", "lock": ""},
    # A worker that takes the room waits for this commit, and so reads all of it.
    "postgresql": {"index": "", "lock": "FOR SHARE OF room"},
}


def append(entries: Sequence[tuple[RoomConfig, str]]) -> list[bool]:
    """Adds one entry for each room, and tells which rooms were still their writer's."""
    stored = 0
    with connection.cursor() as cursor:
        for start in range(0, len(entries), ROOMS_PER_STATEMENT):
            some = entries[start : start + ROOMS_PER_STATEMENT]
            rows = ",".join(["(%s,%s,%s)"] * len(some))
            values = [each for config, text in some for each in (config.id, config.fence, text)]
            cursor.execute(APPEND.format(rows=rows, **CLAUSES[connection.vendor]), values)
            stored += cursor.rowcount
    if stored == len(entries):
        return [True] * stored
    running = Server.objects.filter(pk__in=[config.id for config, _ in entries]).exclude(lease="")
    fences = dict(running.values_list("pk", "fence"))
    return [fences.get(config.id) == config.fence for config, _ in entries]


def read_states(server_ids: Collection[int]) -> dict[int, str]:
    """Whole states, by room. One statement reads them, so that no compaction comes in between."""
    snapshots = Server.objects.filter(pk__in=server_ids).values_list("pk", Value(0), "state")
    entries = StateChange.objects.filter(server__in=server_ids).values_list("server", "pk", "text")
    texts = defaultdict(list)
    for server_id, _order, text in sorted(snapshots.union(entries, all=True)):
        texts[server_id].append(text)
    return {
        key: apply_changes(state, log) if log else state for key, (state, *log) in texts.items()
    }


def clear(server_id: int) -> None:
    StateChange.objects.filter(server=server_id).delete()


def compact(server_id: int) -> None:
    """Moves the log into the snapshot. The caller holds the lock on the room's row."""
    if StateChange.objects.filter(server=server_id).exists():
        Server.objects.filter(pk=server_id).update(state=read_states([server_id])[server_id])
        clear(server_id)


def compact_all() -> None:
    for server_id in set(StateChange.objects.values_list("server", flat=True)):
        with transaction.atomic():
            if Server.objects.select_for_update().filter(pk=server_id).values("pk"):
                compact(server_id)
