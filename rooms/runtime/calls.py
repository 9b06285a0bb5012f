"""How views reach a running room. Arguments and answers are plain values, never the Room."""

from collections.abc import Callable, Iterable
from typing import Any, Concatenate, ParamSpec, TypeVar

from asgiref.sync import async_to_sync
from django.conf import settings
from django.db import connection

from rooms.models import Server
from rooms.runtime.room import Room
from rooms.runtime.worker import worker

R = TypeVar("R", bound=Room[Any])
P = ParamSpec("P")
T = TypeVar("T")


def ask(
    server: Server, method: Callable[Concatenate[R, P], T], *args: P.args, **kwargs: P.kwargs
) -> T:
    """Calls a method of the room, in turn with its other input. Raises RefusalError."""
    answer: T = _wait_for(worker.ask, server.pk, method, *args, **kwargs)
    return answer


def ask_running(servers: Iterable[Server], method: Callable[[R], T]) -> dict[int, T]:
    """Answers by room id. Sleeping rooms are not woken, and give none."""
    ids = [server.pk for server in servers if server.awake]
    return _wait_for(worker.ask_running, ids, method) if ids else {}


def refresh(server: Server) -> None:
    """Returns once the room, if it runs, has read its row again."""
    _wait_for(worker.refresh, [server.pk])


def share_in_use() -> float:
    """How much of its limit on sockets this worker uses, from 0 to 1."""
    return len(worker.sockets) / int(settings.SOCKETS_PER_WORKER)


def _wait_for(call: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    if connection.in_atomic_block:
        raise RuntimeError("A room may need the database, so never wait for one in a transaction.")
    return async_to_sync(call)(*args, **kwargs)
