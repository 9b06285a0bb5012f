from django.urls import path

from nightwatch import views
from nightwatch.consumers import SeekerConsumer, TableConsumer

urlpatterns = [
    path("nightwatch/", views.start, name="nightwatch"),
    path("nightwatch/sign-on", views.sign_on),
    path("nightwatch/table", views.open_table, name="nightwatch_table"),
    path("nightwatch/api/resources", views.resources),
    path("nightwatch/api/levels", views.levels),
    path("nightwatch/api/levels/<key>.lif", views.level_file),
    path("nightwatch/api/levels/<key>", views.level),
]

websocket_urlpatterns = [
    SeekerConsumer.route("ws/nightwatch"),
    SeekerConsumer.route(""),
    TableConsumer.route("ws/nightwatch/<id:server_id>"),
]
