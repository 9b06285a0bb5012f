from functools import partial

from django.urls import path, re_path

from rooms import api
from rooms.relay.library_api import pages, views
from rooms.relay.library_api.consumers import LibraryConsumer

# No game's slug: each route checks the switch of the game that it finds.
endpoint = partial(api.endpoint, "", api.json_refusal)

urlpatterns = [
    re_path(r"^gamesite\.(?P<suffix>js|d\.ts)$", pages.library, name="library"),
    path("gamesite.npm", pages.npm_address),
    re_path(r"^(?P<name>gamesite[-\w]*)\.tgz$", pages.npm_tarball, name="npm_tarball"),
    path("developers", pages.developers, name="developers"),
    path("relay/api/v1/rooms", endpoint(get=views.list_rooms, post=views.create)),
    path("relay/api/v1/join", endpoint(post=views.join)),
    path("relay/api/v1/quick-join", endpoint(post=views.quick_join)),
    path("relay/api/v1/rooms/<uid>/report", endpoint(post=views.report)),
    path("relay/api/v1/rooms/<uid>/remove", endpoint(post=views.remove)),
    path("relay/api/v1/rooms/<uid>/end", endpoint(post=views.end)),
]

websocket_urlpatterns = [LibraryConsumer.route("relay/v1/<uid>")]
