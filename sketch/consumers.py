from urllib.parse import parse_qsl

from rooms.models import Server
from rooms.runtime.members import Client
from rooms.runtime.room_consumer import RoomConsumer
from sketch import protocol


class SketchConsumer(RoomConsumer[protocol.PageCommand]):
    """Only for the site's own pages. Their query string names their language."""

    kind = "sketch"
    message_type = protocol.PageCommand

    def max_bytes(self) -> int:
        return min(protocol.MAX_BYTES, super().max_bytes())

    def identify(self, server: Server) -> Client | None:
        if client := self.identify_by_key(server) if self.is_page else None:
            query = dict(parse_qsl(self.scope["query_string"].decode("latin-1")))
            client.query = {"language": query.get("language", "")[:10]}
        return client
