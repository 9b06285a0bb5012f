from django.urls import path

from rooms.consumers import LobbyConsumer
from rooms.views import lobby, owner, player, room

urlpatterns = [
    path("", lobby.lobby, name="lobby"),
    path("rooms/", lobby.room_list, name="room_list"),
    path("join", room.join, name="join"),
    path("new/<slug:slug>", room.create, name="create"),
    path("rooms/<id:server_id>/", room.room, name="room"),
    path("rooms/<id:server_id>/seat", room.seat, name="seat"),
    path("rooms/<id:server_id>/lock", owner.lock, name="lock"),
    path("rooms/<id:server_id>/remove", owner.remove, name="remove"),
    path("rooms/<id:server_id>/close", owner.close, name="close"),
    path("me", player.me, name="me"),
]

websocket_urlpatterns = [LobbyConsumer.route("ws/lobby")]
