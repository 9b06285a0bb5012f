from django.urls import path
from django.views.decorators.http import require_safe

from rooms.parties import views
from rooms.parties.consumers import PartyConsumer
from rooms.views.room import room

PARTY = "rooms/<id:server_id>/party"

urlpatterns = [
    path(f"{PARTY}/seat", views.seat),
    path(
        f"{PARTY}/screen", require_safe(room), {"kind": "party", "page": "screen"}, "party_screen"
    ),
    path(f"{PARTY}/screen/<id:room_id>", views.watch, {"is_screen": True}),
    path(f"{PARTY}/watch/<id:room_id>", views.watch, {"is_screen": False}),
]

websocket_urlpatterns = [PartyConsumer.route("ws/party/<id:server_id>")]
