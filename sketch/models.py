from django.db import models

from rooms.models import Seat


class PicturePart(models.Model):
    """About a second of a drawing. Rows are only added, so no stroke is written twice."""

    drawer = models.ForeignKey(Seat, models.CASCADE, related_name="+")
    turn = models.PositiveIntegerField()
    # A JSON list of `rules.picture.Mark`.
    marks = models.TextField()

    def __str__(self) -> str:
        return f"Part of picture {self.turn}"
