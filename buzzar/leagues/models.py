"""A season is stored as what each seat scored. `season.py` adds it up when it is read."""

from typing import Any
from uuid import uuid4

from django.db import models
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from rooms.lifecycle import CODE_LENGTH, release_code
from rooms.models import Player, Server


class League(models.Model):
    uid = models.UUIDField(default=uuid4, unique=True, editable=False)
    owner = models.ForeignKey(
        Player, models.CASCADE, related_name="leagues", verbose_name=_("owner")
    )
    name = models.TextField(_("name"))
    # A reserved code. The room of the latest night has it.
    code = models.CharField(_("code"), max_length=CODE_LENGTH, unique=True, editable=False)
    share_key = models.UUIDField(default=uuid4, unique=True, editable=False)
    # Each night's winner gets 100, since packs differ widely in what a question is worth.
    scales_nights = models.BooleanField(default=False)
    created_at = models.DateTimeField(_("created"), default=timezone.now, editable=False)

    class Meta:
        verbose_name = _("league")
        verbose_name_plural = _("leagues")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("league", args=[self.uid])


@receiver(post_delete, sender=League)
def release_league_code(instance: League, **kwargs: Any) -> None:
    release_code(instance.code)


class Night(models.Model):
    """One room of a league, with all its matches. It outlives the room."""

    league = models.ForeignKey(League, models.CASCADE, related_name="nights")
    server = models.OneToOneField(Server, models.SET_NULL, null=True, related_name="+")
    started_at = models.DateTimeField(default=timezone.now)
    # Its room's latest match is.
    is_finished = models.BooleanField(default=False)
    # Entrants' ids by the ids that their teams have in the room.
    team_ids = models.JSONField(default=dict)
    is_left_out = models.BooleanField(default=False)
    left_out_matches = models.JSONField(default=list)
    # The league was at its limit when a match finished, so that match is not stored.
    did_not_fit = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"{self.league_id}: {self.started_at:%Y-%m-%d}"

    def get_absolute_url(self) -> str:
        return reverse("league_night", args=[self.league.uid, self.pk])


class Entrant(models.Model):
    """A team or a player of a league. Those with the same player or merge key are one entry."""

    league = models.ForeignKey(League, models.CASCADE, related_name="entrants")
    is_team = models.BooleanField(default=False)
    # None for a plain client, who is known by name. Not unique: a guest's row joins the account's.
    player = models.ForeignKey(Player, models.CASCADE, null=True, related_name="+")
    # The latest. A sanction on somebody without a player names it.
    seat_id = models.CharField(max_length=36, blank=True)
    name = models.TextField()
    # An entry has the name that was given last.
    named_at = models.DateTimeField(default=timezone.now)
    # As it was in the latest night. While that stays the same, so does a name that the host gave.
    name_in_quiz = models.TextField()
    # When that night started.
    seen_at = models.DateTimeField()
    merge_key = models.UUIDField(null=True)

    def __str__(self) -> str:
        return self.name


class SeatResult(models.Model):
    """What one seat scored in a finished match. A team keeps the points of a deleted player."""

    night = models.ForeignKey(Night, models.CASCADE, related_name="results", db_index=False)
    match = models.PositiveIntegerField()
    seat_id = models.CharField(max_length=36)
    entrant = models.ForeignKey(Entrant, models.SET_NULL, null=True, related_name="results")
    team = models.ForeignKey(Entrant, models.SET_NULL, null=True, related_name="+")
    points = models.BigIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["night", "match", "seat_id"], name="one_result_a_seat")
        ]

    def __str__(self) -> str:
        return f"{self.seat_id}: {self.points}"


class Correction(models.Model):
    """Points that the host has added to a night. It stays through a later finish."""

    night = models.ForeignKey(Night, models.CASCADE, related_name="corrections", db_index=False)
    entrant = models.ForeignKey(Entrant, models.CASCADE, related_name="corrections")
    points = models.BigIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["night", "entrant"], name="one_correction_a_night")
        ]

    def __str__(self) -> str:
        return f"{self.points:+}"
