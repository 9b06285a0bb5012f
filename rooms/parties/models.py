from django.db import models

from rooms.models import Server


class Result(models.Model):
    """The first result of a party's game room. It waits here until the party reads it."""

    server = models.OneToOneField(Server, models.CASCADE, primary_key=True, related_name="+")
    # By the ids of the players' seats in the party.
    places = models.JSONField()

    def __str__(self) -> str:
        return str(self.server)
