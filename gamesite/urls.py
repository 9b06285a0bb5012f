from typing import Any

from channels.routing import URLRouter
from django.conf import settings
from django.contrib import admin
from django.urls import include, path, re_path

import rooms.urls
from gamesite import views
from rooms.games import all_games
from rooms.transport.consumer import UnknownPathConsumer
from rooms.views import errors

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.no_such_page
handler500 = errors.server_error

routes: list[Any] = [
    path("", include(rooms.urls)),
    path("", include("rooms.catalogue.urls")),
    path("", include("rooms.branding.urls")),
    path("packs/", include("buzzar.packs.urls")),
    path("leagues/", include("buzzar.leagues.urls")),
    path("admin/", admin.site.urls),
    path("metrics", views.metrics),
    path("setup", views.setup, name="setup"),
    *(pattern for game in all_games() for pattern in game.urlpatterns),
    *(pattern for game in all_games() for pattern in game.fallback_urlpatterns),
]

sockets: list[Any] = [
    *rooms.urls.websocket_urlpatterns,
    *(pattern for game in all_games() for pattern in game.websocket_urlpatterns),
    re_path("", UnknownPathConsumer.as_asgi()),  # type: ignore[arg-type]
]

# Not Django's script prefix, which `reverse` knows only during a request. Rooms make links too.
prefix = f"{settings.SITE_PATH}/".removeprefix("/")
urlpatterns = [path(prefix, include(routes))]
# A second router costs each socket another copy of its scope.
websocket_urlpatterns: list[Any] = [path(prefix, URLRouter(sockets))] if prefix else sockets  # type: ignore[arg-type]
admin.site.site_url = f"/{prefix}"
