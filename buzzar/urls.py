from functools import partial

from django.urls import path

from buzzar.consumers import BuzzarConsumer, PageConsumer
from buzzar.views import api, downloads, links, pages, results
from rooms.api import endpoint
from rooms.views.room import room

rest = partial(endpoint, "buzzar", api.refuse)
ROOM = "rooms/<id:server_id>"

urlpatterns = [
    path("api/game", rest(post=api.create_game)),
    path("api/game/join", rest(post=api.join_game)),
    path("api/game/export", rest(post=downloads.export)),
    path(f"{ROOM}/host", room, {"kind": "buzzar", "page": "host"}, "buzzar_host"),
    path(f"{ROOM}/projector", room, {"kind": "buzzar", "page": "projector"}, "buzzar_projector"),
    path(f"{ROOM}/results", results.results, name="buzzar_results"),
    path(f"{ROOM}/quiz/seat", pages.seat),
    path(f"{ROOM}/quiz/host-key", pages.host_key),
    path(f"{ROOM}/quiz/host-link", pages.host_link),
    path(f"{ROOM}/quiz/projector-link", pages.projector_link),
    path(f"{ROOM}/quiz/move-code", pages.move_code),
    path(f"{ROOM}/quiz/autopilot", pages.autopilot),
    path(f"{ROOM}/quiz/media/<slug:media_id>", pages.media),
    path("buzzar/host", links.open_link, {"enter": links.host}, "buzzar_enter_host"),
    path("buzzar/move", links.open_link, {"enter": links.move}, "buzzar_enter_move"),
    path("buzzar/watch", links.open_link, {"enter": links.projector}, "buzzar_enter_watch"),
]

websocket_urlpatterns = [
    BuzzarConsumer.route("ws/buzzar"),
    PageConsumer.route("ws/buzzar/<id:server_id>"),
]
