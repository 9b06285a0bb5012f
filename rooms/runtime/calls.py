"""How views reach a running room. The method's annotations must be types that msgspec decodes."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from statistics import fmean
from typing import Any, TypeVar, TypeVarTuple

import msgspec
from asgiref.sync import async_to_sync
from django.db import connection

from rooms.cluster.leases import worker_of
from rooms.languages import in_english
from rooms.models import Server
from rooms.runtime.joining import Joining
from rooms.runtime.moderator import RoomModerator
from rooms.runtime.room_call import RoomCall, signature
from rooms.runtime.seating import Seating
from rooms.runtime.worker import worker
from rooms.transport.connections import max_sockets

T = TypeVar("T")
Args = TypeVarTuple("Args")

# Any other method is the game's own.
TARGETS = {"joining": Joining, "seating": Seating, "moderator": RoomModerator}


def ask(server: Server, method: Callable[[Any, *Args], T], *args: *Args) -> T:
    """Calls a method in turn with the room's other input, and wakes it. Raises RefusalError."""
    answer: T = _wait_for(ask_async, server, method, *args)
    return answer


async def ask_async(server: Server, method: Callable[[Any, *Args], T], *args: *Args) -> T:
    return _result(method, await worker.call(server.pk, _call(method, args)))


def ask_running(
    servers: Iterable[Server], method: Callable[[Any, *Args], T], *args: *Args
) -> dict[int, T]:
    """Answers by room id. Sleeping rooms are not woken, and give none."""
    ids_by_worker = defaultdict(list)
    for server in servers:
        if server.lease:
            ids_by_worker[worker_of(server.lease)].append(server.pk)
    if not ids_by_worker:
        return {}
    answers = _wait_for(worker.call_running, ids_by_worker, _call(method, args))
    return {server_id: _result(method, answer) for server_id, answer in answers.items()}


def refresh(server: Server) -> None:
    """Returns once the room has read its row again."""
    _wait_for(worker.call, server.pk, None)


def share_in_use() -> float:
    """How much of their limit on sockets the workers use, from 0 to 1. Overloaded is all of it."""
    limit, workers = max_sockets(), worker.presence.statuses()
    return fmean(1 if each.is_overloaded else each.sockets / limit for each in workers)


def _call(method: Callable[..., Any], args: tuple[Any, ...]) -> RoomCall:
    owners = (name for name, part in TARGETS.items() if method in vars(part).values())
    return RoomCall(next(owners, "room"), method.__name__, msgspec.json.encode(args))


def _result(method: Callable[..., T], answer: bytes) -> T:
    result: T = msgspec.json.decode(answer, type=signature(method)[1])
    return result


@in_english  # The room would inherit this request's language, and use it for everybody.
def _wait_for(call: Callable[..., Any], *args: Any) -> Any:
    if connection.in_atomic_block:
        raise RuntimeError("A room may need the database, so never wait for one in a transaction.")
    return async_to_sync(call)(*args)
