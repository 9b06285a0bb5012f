from functools import partial

from django.urls import path, re_path

from rooms import api
from snake import views
from snake.consumers import SnakeConsumer

endpoint = partial(api.endpoint, "snake", views.format_error)

urlpatterns = [
    path("api/games", endpoint(get=views.list_games, post=views.create_game)),
    path("api/games/<game_id>", endpoint(get=views.get_game, delete=views.delete_game)),
    path("api/games/<game_id>/objects", endpoint(get=views.get_objects)),
    path("api/games/<game_id>/broadcast", endpoint(post=views.broadcast)),
    path("api/capacity", endpoint(get=views.capacity)),
    path("api/info", endpoint(get=views.info)),
    path("api/ping", endpoint(get=views.ping)),
    path("ws/games/<game_id>", endpoint(get=views.socket_without_upgrade)),
]

fallback_urlpatterns = [re_path("^api/", endpoint(other=views.unknown_route))]

websocket_urlpatterns = [SnakeConsumer.route("ws/games/<id:server_id>")]
