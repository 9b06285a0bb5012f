from simplecity.consumers import OwnCityConsumer, SharedCityConsumer

websocket_urlpatterns = [
    OwnCityConsumer.route("ws/simplecity"),
    SharedCityConsumer.route("ws/simplecity/<id:server_id>"),
]
