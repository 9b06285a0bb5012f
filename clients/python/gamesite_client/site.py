"""Finds a room and takes a seat in it."""

import asyncio
import json
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import urlopen

from gamesite_client.errors import GamesiteError, backoff_seconds, offline
from gamesite_client.frames import to_json
from gamesite_client.room import Room
from gamesite_client.view import State

HTTP_SECONDS = 15
HTTP_TRIES = 4


class Gamesite:
    """One player. To be the same player in a later run, save `identity` and pass it again."""

    def __init__(
        self,
        url: str,
        game: str,
        version: str = "",
        *,
        name: str = "",
        identity: str = "",
        prefers_host: bool = False,
    ) -> None:
        if not url.startswith(("http://", "https://")):
            raise GamesiteError("no_url", "Pass the site’s address, with http or https.")
        self.name, self.identity = name, identity
        self._url, self._game = url.rstrip("/"), {"game": game, "version": version}
        self._prefers_host = prefers_host

    async def list_rooms(self) -> list[dict[str, Any]]:
        return list((await self._call(f"rooms?{urlencode(self._game)}"))["rooms"])

    async def quick_join(
        self, *, limit: int = 8, state: State | None = None, host_only: bool = False
    ) -> Room:
        return await self._enter("quick-join", limit=limit, state=state or {}, host_only=host_only)

    async def create(
        self,
        *,
        limit: int = 8,
        state: State | None = None,
        host_only: bool = False,
        name: str = "",
        private: bool = False,
        password: str = "",
    ) -> Room:
        options = {"limit": limit, "state": state or {}, "host_only": host_only}
        return await self._enter("rooms", **options, name=name, private=private, password=password)

    async def join(self, room: str, *, password: str = "", watch: bool = False) -> Room:
        """By code, id or invite link."""
        room = room.rpartition("#room=")[2]
        return await self._enter("join", room=room, password=password, watch=watch)

    async def _enter(self, route: str, **options: Any) -> Room:
        who = {"player_name": self.name, "identity": self.identity}
        ticket = await self._call(route, to_json(options | self._game | who))
        self.identity = ticket["identity"]
        url = f"ws{self._url.removeprefix('http')}/relay/v1/{ticket['id']}"
        room = Room(url, ticket["token"], self._prefers_host)
        try:
            await room.until(lambda: room.id)
        except asyncio.CancelledError:
            await room.leave()
            raise
        return room

    async def _call(self, route: str, body: bytes | None = None) -> Any:
        url = f"{self._url}/relay/api/v1/{route}"
        for tries in range(1, HTTP_TRIES):
            try:
                return await asyncio.to_thread(fetch, url, body)
            except GamesiteError as error:
                if error.code != "unavailable":
                    raise
            await asyncio.sleep(backoff_seconds(tries))
        return await asyncio.to_thread(fetch, url, body)


def fetch(url: str, body: bytes | None) -> Any:
    try:
        try:
            with urlopen(url, body, HTTP_SECONDS) as response:
                return json.load(response)
        except HTTPError as response:
            with response:
                refusal = json.load(response)
            raise GamesiteError(refusal["code"], refusal["message"]) from None
    except (OSError, HTTPException, ValueError, KeyError) as error:
        raise offline() from error
