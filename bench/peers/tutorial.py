"""A relay in the pattern of the Channels tutorial, in its faster, asynchronous form.

Each socket has a channel, and each room is a group of them.
"""

import json
from typing import Any

from channels.generic.websocket import AsyncWebsocketConsumer
from channels.routing import ProtocolTypeRouter, URLRouter
from django.conf import settings
from django.urls import path


class RelayConsumer(AsyncWebsocketConsumer):
    async def connect(self) -> None:
        self.room = self.scope["url_route"]["kwargs"]["room"]
        await self.channel_layer.group_add(self.room, self.channel_name)
        await self.accept()

    async def disconnect(self, code: int) -> None:
        await self.channel_layer.group_discard(self.room, self.channel_name)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        move = {"sender": self.channel_name, "data": json.loads(text_data or "")}
        await self.channel_layer.group_send(self.room, {"type": "relay.move", **move})

    async def relay_move(self, event: dict[str, Any]) -> None:
        if event["sender"] != self.channel_name:
            await self.send(json.dumps({"sender": event["sender"], "data": event["data"]}))


settings.configure(CHANNEL_LAYERS={"default": {"BACKEND": "channels.layers.InMemoryChannelLayer"}})
routes: list[Any] = [path("<room>", RelayConsumer.as_asgi())]  # type: ignore[arg-type]
application = ProtocolTypeRouter({"websocket": URLRouter(routes)})
