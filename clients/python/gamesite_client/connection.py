"""A seat's socket: it reconnects, keeps within the rate limits, and applies each request once."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from time import monotonic
from typing import Any

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, WebSocketException
from websockets.typing import Subprotocol

from gamesite_client import frames
from gamesite_client.errors import TEMPORARY, GamesiteError, backoff_seconds, offline
from gamesite_client.frames import Frame
from gamesite_client.outbox import Outbox

FIRST_TRIES = 6
PING_SECONDS = 1
SILENT_SECONDS = 6
LEASE_SECONDS = 4
LEAVE_SECONDS = 3
LIVE_SECONDS = 1 / 30
LIVE_WINDOW = 262_144
# Kept free in a frame for the request's number.
NUMBER_BYTES = 24

logger = logging.getLogger("gamesite_client")


class Connection:
    """Passes on each frame, and two of its own: `{t: "gap", reason}` and `{t: "status"}`."""

    def __init__(
        self, url: str, token: str, prefers_host: bool, on_frame: Callable[[Frame], None]
    ) -> None:
        self.status = "connecting"
        self.error: GamesiteError | None = None
        self._url, self._on_frame, self._hidden = url, on_frame, not prefers_host
        self._offers = [Subprotocol("gamesite.relay.v1"), Subprotocol(f"seat.{token}")]
        self._outbox = Outbox()
        self._welcome: Frame = {"epoch": 0}
        self._seq = self._failures = self._mark = self._pinged_mark = 0
        self._lease_end = self._clock_offset = 0.0
        # By whether it is the room's.
        self._live: dict[bool, Frame] = {}
        self._unsent_live: dict[bool, Frame] = {}
        self._has_requests, self._has_live = asyncio.Event(), asyncio.Event()
        self._full_at = {"message": 0.0, "byte": 0.0}
        self._socket: ClientConnection | None = None
        self._task = asyncio.create_task(self._run())

    @property
    def has_lease(self) -> bool:
        """The server has heard from us so recently that it cannot have named another host."""
        return self.status == "connected" and monotonic() < self._lease_end

    def now(self) -> int:
        return round(monotonic() * 1000 + self._clock_offset)

    async def request(self, frame: Frame) -> Any:
        self._check(frame)
        self._has_requests.set()
        # The request stays queued if its caller is cancelled.
        return await asyncio.shield(self._outbox.add(frame))

    def set_live(self, data: object, is_rooms: bool) -> None:
        frame = {"t": "live", "data": data, "at": self.now(), "room": is_rooms}
        self._check(frame)
        copy = frames.decode(frames.encode(frame).decode())
        self._live[is_rooms] = self._unsent_live[is_rooms] = copy
        self._has_live.set()

    async def leave(self) -> None:
        with suppress(TimeoutError, ConnectionClosed):
            async with asyncio.timeout(LEAVE_SECONDS):
                await self._outbox.drained()
                self._lease_end = 0
                if self._socket:
                    await self._send({"t": "leave"})
                    await asyncio.wait([self._task])
        self._task.cancel()
        await asyncio.wait([self._task])

    def _check(self, frame: Frame) -> None:
        """Refuses what the server would answer with no number, or by closing the socket."""
        size, limits = len(frames.encode(frame)) + NUMBER_BYTES, self._welcome["limits"]
        if self.error:
            raise self.error
        if self._welcome["you"] is None:
            raise GamesiteError("watching", "You are only watching.")
        if size > limits["message_bytes"]:
            raise GamesiteError("too_big", f"That is over {limits['message_bytes']} bytes.")
        if frames.depth(frame) > limits["json_depth"] + 1:
            raise GamesiteError("too_deep", f"That is nested over {limits['json_depth']} deep.")

    async def _run(self) -> None:
        reason = GamesiteError("closed", "You have left this room.")
        try:
            while True:
                error = await self._connect()
                self._failures += 1
                gives_up = self.status == "connecting" and self._failures == FIRST_TRIES
                if gives_up or error.code not in TEMPORARY:
                    reason = reason if error.code == "goodbye" else error
                    return
                if self.status == "connected":
                    self._set_status("reconnecting")
                await asyncio.sleep(backoff_seconds(self._failures - 1))
        finally:
            self.error = reason
            self._outbox.fail(reason)
            self._set_status("closed")

    async def _connect(self) -> GamesiteError:
        """Runs one socket, and returns why it ended."""
        query = f"epoch={self._welcome['epoch']}&seq={self._seq}&binary=true"
        url = f"{self._url}?{query}&hidden={str(self._hidden).lower()}"
        opened_at = monotonic()
        try:
            socket = await connect(
                url, subprotocols=self._offers, max_size=None, ping_interval=None
            )
        except (OSError, EOFError, WebSocketException):
            return offline()
        self._socket, tasks = socket, []
        try:
            # A replay counts only if it is whole.
            missed = []
            while (frame := await self._read(socket))["t"] != "welcome":
                missed.append(frame)
            self._begin(frame | {"at": opened_at * 1000}, missed)
            jobs = (self._send_pings, self._send_requests, self._send_live)
            tasks = [asyncio.create_task(job()) for job in jobs]
            while True:
                await self._receive(await self._read(socket))
        except GamesiteError as error:
            return error
        except (OSError, WebSocketException):
            return offline()
        finally:
            self._socket = None
            for task in tasks:
                task.cancel()
            # With no close code, so the seat is held.
            socket.transport.abort()

    async def _read(self, socket: ClientConnection) -> Frame:
        async with asyncio.timeout(SILENT_SECONDS):
            frame = frames.decode(await socket.recv())
        if frame["t"] == "closing":
            raise GamesiteError(frame["code"], frame["message"])
        return frame

    def _begin(self, welcome: Frame, missed: list[Frame]) -> None:
        before, self._welcome, gap = self._welcome, welcome, None
        if welcome["snapshot"] and self.status != "connecting":
            gap = "overflow" if welcome["epoch"] == before["epoch"] else "restart"
            gap = gap if welcome["joined"] == before["joined"] else "seat_expired"
        for frame in [*missed, welcome]:
            self._apply(frame)
        self._outbox.resume(welcome["n"], gap)
        self._failures, self._mark = 0, welcome["live"]["mark"]
        self._unsent_live = dict(self._live)
        self._has_requests.set()
        self._has_live.set()
        if gap:
            self._on_frame({"t": "gap", "reason": gap})
        self._set_status("connected")

    async def _receive(self, frame: Frame) -> None:
        self._apply(frame)
        if frame["t"] == "yield":
            await self._send({"t": "yielded"})
        elif frame["t"] == "nudge" or self._mark - self._pinged_mark >= LIVE_WINDOW:
            await self._ping()
        elif frame["t"] == "host":
            self._live.pop(True, None)
        elif frame["t"] == "error" and frame["code"] != "invalid_message":
            logger.warning("The room refused a live value: %s", frame["message"])

    def _apply(self, frame: Frame) -> None:
        self._seq, self._mark = frame.get("seq", self._seq), frame.get("mark", self._mark)
        if frame["t"] in ("welcome", "pong"):
            self._lease_end = frame["at"] / 1000 + LEASE_SECONDS
            self._clock_offset = frame["now"] - (frame["at"] + monotonic() * 1000) / 2
        self._on_frame(frame)
        self._outbox.receive(frame)

    def _set_status(self, status: str) -> None:
        self.status = status
        self._on_frame({"t": "status"})

    async def _send(self, frame: Frame) -> None:
        # The reader notices a closed socket too, and reconnects.
        with suppress(ConnectionClosed):
            if self._socket:
                await self._socket.send(frames.encode(frame), text=not frames.is_binary(frame))

    async def _send_at_rate(self, frame: Frame) -> None:
        """Leaves a margin for pings, and for frames that the network bunches up."""
        limits, now, wait = self._welcome["limits"], monotonic(), 0.0
        for unit, amount in (("message", 1), ("byte", len(frames.encode(frame)))):
            seconds_each = 1 / (limits[f"{unit}s_per_second"] * 0.9)
            self._full_at[unit] = max(now, self._full_at[unit]) + amount * seconds_each
            burst = max(amount, limits[f"{unit}_burst"] / 2)
            wait = max(wait, self._full_at[unit] - now - burst * seconds_each)
        await asyncio.sleep(wait)
        await self._send(frame)

    async def _ping(self) -> None:
        self._pinged_mark = self._mark
        ping = {"t": "ping", "at": monotonic() * 1000, "seq": self._seq, "live": self._mark}
        await self._send(ping | {"hidden": self._hidden})

    async def _send_pings(self) -> None:
        while True:
            await self._ping()
            await asyncio.sleep(PING_SECONDS)

    async def _send_requests(self) -> None:
        while await self._has_requests.wait():
            self._has_requests.clear()
            while frame := self._outbox.next_frame():
                await self._send_at_rate(frame)

    async def _send_live(self) -> None:
        while await self._has_live.wait():
            self._has_live.clear()
            while self._unsent_live:
                await self._send_at_rate(self._unsent_live.popitem()[1])
            await asyncio.sleep(LIVE_SECONDS)
