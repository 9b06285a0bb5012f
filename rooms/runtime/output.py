"""What was announced is stored: output waits here for the commit that covers it."""

from collections import deque
from collections.abc import Callable, Collection
from functools import partial

from rooms.messages import Params
from rooms.runtime.frames import Frames
from rooms.runtime.members import Connection
from rooms.transport.close_codes import CloseCode

BYTES_PER_UNIT = 200


class Output:
    def __init__(self) -> None:
        # The room's state counts its changes; the database has all up to `committed`.
        self.revision = 0
        self.committed = 0
        # Counts short deliveries. A long one counts for more.
        self.work = 0
        self._held: deque[tuple[int, Callable[[], None]]] = deque()
        # Connections with something held, and the last revision that they wait for.
        self._behind: dict[Connection, int] = {}

    @property
    def unsaved(self) -> bool:
        return self.revision > self.committed

    def send(self, connections: Collection[Connection], frames: Frames, *, at_once: bool) -> None:
        """`at_once` skips the commit, but never overtakes what a connection already waits for."""
        self.work += len(connections) * (1 + len(frames) // BYTES_PER_UNIT)
        if self.revision == self.committed:
            for connection in connections:
                connection.write(frames)
            return
        waiting = []
        for connection in connections:
            if at_once and connection not in self._behind:
                connection.write(frames)
            else:
                waiting.append(connection)
                self._behind[connection] = self.revision
        if waiting:
            self._held.append((self.revision, partial(write_to_all, waiting, frames)))

    def close(self, connection: Connection, code: CloseCode, params: Params) -> None:
        if connection in self._behind:
            self._held.append((self.revision, partial(connection.close, code, params)))
            self._behind[connection] = self.revision
        else:
            connection.close(code, params)

    def when_saved(self, action: Callable[[], None]) -> None:
        if self.unsaved:
            self._held.append((self.revision, action))
        else:
            action()

    def release(self, revision: int) -> None:
        while self._held and self._held[0][0] <= revision:
            self._held.popleft()[1]()
        self.committed = revision
        self._behind = {c: last for c, last in self._behind.items() if last > revision}

    def drop(self) -> list[Connection]:
        """Forgets what is held, and returns the connections that would now have a gap."""
        behind = list(self._behind)
        self._held.clear()
        self._behind.clear()
        self.revision = self.committed
        return behind


def write_to_all(connections: list[Connection], frames: Frames) -> None:
    for connection in connections:
        connection.write(frames)
