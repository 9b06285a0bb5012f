"""Visitors on Django's test client, for tests that need no sockets."""

from django.test import Client

from rooms.lifecycle import built_in_game
from rooms.models import Player, Score

PASSWORD = "purple tram ticket"


class Browser(Client):
    def __init__(self, address="203.0.113.1"):
        super().__init__(REMOTE_ADDR=address)

    @property
    def player(self):
        return self.get("/join").wsgi_request.META["gamesite.player"]

    def named(self, name):
        assert self.post("/me", {"name": name}).status_code == 302
        return self

    def sign_up(self, username):
        form = {"username": username, "password1": PASSWORD, "password2": PASSWORD}
        return self.post("/sign-up", form)

    def sign_in(self, username, password=PASSWORD, path="/sign-in"):
        return self.post(path, {"username": username, "password": password})


def score(player, points, **fields):
    if isinstance(player, str):
        player = Player.objects.get_or_create(name=player)[0]
    fields = {"game": built_in_game("snake"), "ranked": True} | fields
    return Score.objects.create(player=player, points=points, **fields)
