from simplecity.consumers import OwnCityConsumer, SharedCityConsumer

websocket_urlpatterns = [
    OwnCityConsumer.route("ws/simplecity"),
    SharedCityConsumer.route("ws/simplecity/<id:room_id>"),
]
