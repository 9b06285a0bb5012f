from functools import partial

from django.urls import path, re_path

from rooms import api
from rooms.relay import views
from rooms.relay.consumers import RelayConsumer
from rooms.relay.library_api import urls as library

endpoint = partial(api.endpoint, "relay", views.refuse)

urlpatterns = [
    *library.urlpatterns,
    path("relay/api/ping", endpoint(get=views.ping)),
    path("relay/api/room", endpoint(get=views.list_rooms, post=views.create_room)),
    path("relay/api/room/data/<uid>", endpoint(get=views.get_data, post=views.change_data)),
    path("relay/api/room/close/<uid>", endpoint(post=views.close_room)),
    re_path("^relay/api/", endpoint(other=views.unknown_route)),
]

websocket_urlpatterns = [RelayConsumer.route("relay/<uid>"), *library.websocket_urlpatterns]
