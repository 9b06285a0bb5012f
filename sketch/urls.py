from django.urls import path

from sketch import views
from sketch.consumers import SketchConsumer

urlpatterns = [path("rooms/<id:server_id>/pictures/<id:turn>", views.picture)]

websocket_urlpatterns = [SketchConsumer.route("ws/sketch/<id:server_id>")]
