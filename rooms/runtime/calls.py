"""How views reach a running room. Arguments and answers are plain values, never the Room."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from statistics import fmean
from typing import Any, Concatenate, ParamSpec, TypeVar

from asgiref.sync import async_to_sync
from django.conf import settings
from django.db import connection

from rooms.models import Server
from rooms.runtime.bus import Report
from rooms.runtime.lease import worker_of
from rooms.runtime.room import Room
from rooms.runtime.worker import worker

R = TypeVar("R", bound=Room[Any])
P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True)
class Question:
    """A call that can travel to another worker, as a lambda could not."""

    method: Callable[..., Any]
    args: tuple[Any, ...]
    kwargs: dict[str, Any]

    def __call__(self, room: Room[Any]) -> Any:
        return self.method(room, *self.args, **self.kwargs)


def ask(
    server: Server, method: Callable[Concatenate[R, P], T], *args: P.args, **kwargs: P.kwargs
) -> T:
    """Calls a method of the room, in turn with its other input. Raises RefusalError."""
    answer: T = _wait_for(worker.ask, server.pk, Question(method, args, kwargs))
    return answer


def ask_running(
    servers: Iterable[Server],
    method: Callable[Concatenate[R, P], T],
    *args: P.args,
    **kwargs: P.kwargs,
) -> dict[int, T]:
    """Answers by room id. Sleeping rooms are not woken, and give none."""
    ids_by_worker = defaultdict(list)
    for server in servers:
        if server.lease:
            ids_by_worker[worker_of(server.lease)].append(server.pk)
    question = Question(method, args, kwargs)
    return _wait_for(worker.ask_running, ids_by_worker, question) if ids_by_worker else {}


def refresh(server: Server) -> None:
    """Returns once the room has read its row again."""
    _wait_for(worker.refresh, server.pk)


def worker_reports() -> list[Report]:
    """The latest word from every worker, at most a second old."""
    return worker.presence.reports()


def share_in_use() -> float:
    """How much of their limit on sockets the workers use, from 0 to 1. Overloaded is all of it."""
    most = int(settings.SOCKETS_PER_WORKER)
    return fmean(1 if each.is_overloaded else each.sockets / most for each in worker_reports())


def _wait_for(call: Callable[..., Any], *args: Any) -> Any:
    if connection.in_atomic_block:
        raise RuntimeError("A room may need the database, so never wait for one in a transaction.")
    return async_to_sync(call)(*args)
