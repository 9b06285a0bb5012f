"""A quiz's past. Its present is the room's state, and both change in the same commit."""

from django.db import models

from rooms.models import Server


class QuizEvent(models.Model):
    """One record of `buzzar.rules.history`, as JSON in the format of the room's state version."""

    class Kind(models.TextChoices):
        ENTRY = "entry"
        ROUND = "round"
        RESULT = "result"

    server = models.ForeignKey(Server, models.CASCADE, related_name="+", db_index=False)
    kind = models.CharField(max_length=6, choices=Kind)
    number = models.PositiveIntegerField()
    data = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["server", "kind", "number"], name="chronicled_once")
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.number}"
