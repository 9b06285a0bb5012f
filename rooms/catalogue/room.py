"""A relay room with a waiting room, whose library clients are in the frames of room pages."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any
from urllib.parse import parse_qsl

import msgspec

from rooms import jsontext
from rooms.catalogue import options, protocol
from rooms.catalogue.protocol import Attach, Start
from rooms.catalogue.scores import write_reported_scores
from rooms.exceptions import RefusalError
from rooms.relay.library import options as library_options
from rooms.relay.library.protocol import read_handshake
from rooms.relay.library.requests import first_state
from rooms.relay.room import RelayRoom
from rooms.relay.rules import EMPTY
from rooms.runtime.config import RoomConfig
from rooms.runtime.frames import json_frame
from rooms.runtime.members import Connection, Member
from rooms.runtime.waiting_room import check_start, connected_members


class Progress(msgspec.Struct):
    started: bool = False
    # Whether a game has brought its options, as the maker of a room does when it stands alone.
    is_set_up: bool = False
    host_only: bool = False


class CatalogueRoom(RelayRoom):
    def load(self, state: str) -> None:
        progress, _, relay_state = state.partition("\n")
        self.progress = msgspec.json.decode(progress or "{}", type=Progress)
        # What each page's game says that its version is.
        self._versions: dict[Connection, str] = {}
        super().load(relay_state)

    def dump(self) -> str:
        return f"{msgspec.json.encode(self.progress).decode()}\n{super().dump()}"

    @property
    def config(self) -> RoomConfig:
        config = super().config
        if not self.progress.host_only:
            return config
        return replace(config, options=config.options | {library_options.HOST_ONLY: True})

    # The waiting room

    def on_resume(self, member: Member) -> None:
        super().on_resume(member)
        self._send_status(member.connection)
        if self.config.group_size and not self.awaits_group:
            self.on_group_ready()

    def on_watch(self, connection: Connection) -> None:
        super().on_watch(connection)
        self._send_status(connection)

    def on_group_ready(self) -> None:
        if len(connected_members(self)) >= self.config.options[options.MIN_PLAYERS]:
            self._start()

    def on_leave(self, member: Member) -> None:
        super().on_leave(member)
        # Play now uses its rooms again. Any other keeps its match for those who come back.
        is_for_anybody = self.config.owner_id is None and not self.config.group_size
        if is_for_anybody and self.progress.started and not self.members:
            self.reset(EMPTY)
            self._set_progress(Progress())

    def _start(self) -> None:
        if not self.progress.started:
            self._set_progress(Progress(started=True))

    def _set_progress(self, progress: Progress) -> None:
        self.progress = progress
        self.save()
        for connection in self.connections:
            self._send_status(connection)

    def _send_status(self, connection: Connection | None) -> None:
        if connection and connection.client.is_page:
            self.send(connection, json_frame(protocol.Status(self.progress.started)))

    # The page's requests

    def decode(self, connection: Connection, data: bytes) -> Any:
        if connection.client.is_page and data.startswith(protocol.PREFIX):
            return jsontext.decode(data, Start | Attach, "bad_message", envelope=1)  # type: ignore[arg-type]
        return super().decode(connection, data)

    def on_message(self, connection: Connection, message: Any) -> None:
        if isinstance(message, Start):
            if self.config.group_size:
                raise RefusalError("not_owner")
            if not self.progress.started:
                check_start(self, connection.member, self.config.options[options.MIN_PLAYERS])
                self._start()
        elif isinstance(message, Attach):
            try:
                self._attach(connection, message)
            except RefusalError as refusal:
                rejected = protocol.Rejected(message.id, refusal.code, refusal.params)
                self.send(connection, json_frame(rejected))
        else:
            super().on_message(connection, message)

    def _attach(self, page: Connection, attach: Attach) -> None:
        query = dict(parse_qsl(attach.query.removeprefix("?")))
        if not self.progress.started or not read_handshake(query):
            raise RefusalError("not_started")
        if page.member:
            # A game at an address can change while a room plays it.
            if any(v != attach.version for each, v in self._versions.items() if each is not page):
                raise RefusalError("other_version")
            self._set_up(attach)
            self._versions[page] = attach.version
        # For the library this is a new socket. The other players see no drop.
        super().on_disconnect(page)
        page.client.query = query
        self.send(page, json_frame(protocol.Attached(attach.id)))
        if page.member:
            super().on_resume(page.member)
        else:
            super().on_watch(page)

    def _set_up(self, attach: Attach) -> None:
        if not self.progress.is_set_up:
            self.reset(first_state(attach.state))
            self.progress.is_set_up, self.progress.host_only = True, attach.host_only
            self.save()
            self.on_reconfigure()

    def on_disconnect(self, connection: Connection) -> None:
        self._versions.pop(connection, None)
        super().on_disconnect(connection)

    # Scores

    def save_result(self, points: Mapping[str, float]) -> None:
        if not self.progress.started:
            raise RefusalError("not_started")
        super().save_result(points)
        members = [self.members[key] for key in points if key in self.members]
        scores = [(each.player_id, each.seat_id, round(points[each.id])) for each in members]
        self.save(partial(write_reported_scores, self.config, scores, self.hub.election.host or ""))
