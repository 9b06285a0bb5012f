from django.urls import path

from nightwatch import views
from nightwatch.consumers import MatchConsumer, QueueConsumer

urlpatterns = [
    path("nightwatch/", views.start, name="nightwatch"),
    path("nightwatch/sign-on", views.create_guest),
    path("nightwatch/table", views.open_table, name="nightwatch_table"),
    path("nightwatch/api/resources", views.resources),
    path("nightwatch/api/levels", views.levels),
    path("nightwatch/api/levels/<key>.lif", views.level_file),
    path("nightwatch/api/levels/<key>", views.level),
]

websocket_urlpatterns = [
    QueueConsumer.route("ws/nightwatch"),
    QueueConsumer.route(""),
    MatchConsumer.route("ws/nightwatch/<id:server_id>"),
]
