from __future__ import annotations

from datetime import datetime, timedelta

import msgspec
from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from rooms.messages import Params
from rooms.models import Player, Server
from rooms.moderation.evidence import ChatLine

KEEP_OUT = timedelta(hours=1)
# The text in `rooms.messages` for each kind of sanction.
CAUSES = {
    "mute": "muted",
    "rename": "renamed",
    "kick": "kicked",
    "ban": "banned",
    "address": "address_banned",
}


class Sanction(models.Model):
    """What a moderator did to somebody. It binds a player, or a seat if its player is unknown."""

    class Kind(models.TextChoices):
        MUTE = "mute", _("Mute")
        RENAME = "rename", _("Rename")
        KICK = "kick", _("Kick")
        BAN = "ban", _("Ban")
        ADDRESS_BAN = "address", _("Address ban")

    kind = models.CharField(_("action"), max_length=7, choices=Kind)
    name = models.TextField(_("name at the time"))
    player = models.ForeignKey(
        Player, models.SET_NULL, null=True, related_name="sanctions", verbose_name=_("player")
    )
    # Those who took over the player's browser by signing out or deleting their data.
    guests = models.ManyToManyField(Player, related_name="inherited_sanctions", editable=False)
    server = models.ForeignKey(Server, models.SET_NULL, null=True, verbose_name=_("room"))
    seat = models.CharField(max_length=36, blank=True)
    address = models.CharField(_("address"), max_length=64, blank=True)
    new_name = models.TextField(_("new name"), blank=True)
    # The player's own name, for undoing a rename. Their seat may have had another.
    old_name = models.TextField(blank=True, default="")
    # Whoever has a higher id came to the site after the ban, perhaps by clearing their cookies.
    newest_player_id = models.BigIntegerField(default=0)
    reason = models.CharField(_("reason"), max_length=200, help_text=_("The player reads this."))
    moderator = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, verbose_name=_("moderator")
    )
    created_at = models.DateTimeField(_("imposed"), default=timezone.now)
    expires_at = models.DateTimeField(
        _("expires"), null=True, blank=True, help_text=_("Empty means never.")
    )
    undone = models.BooleanField(_("undone"), default=False)

    class Meta:
        verbose_name = _("sanction")
        verbose_name_plural = _("sanctions")

    def __str__(self) -> str:
        return f"{self.get_kind_display()}: {self.name}"

    @property
    def in_force(self) -> bool:
        return not self.undone and (self.expires_at is None or self.expires_at > timezone.now())

    @property
    def params(self) -> Params:
        """What the player is told."""
        params: Params = {"cause": CAUSES[self.kind], "reason": self.reason}
        if self.expires_at and self.kind != self.Kind.KICK:
            params["until"] = self.expires_at.isoformat(timespec="seconds")
        return params


def not_expired() -> Q:
    return Q(expires_at=None) | Q(expires_at__gt=timezone.now())


class ReportQuerySet(models.QuerySet["Report"]):
    def open(self) -> ReportQuerySet:
        return self.filter(status=Report.Status.OPEN)

    def on_rooms(self, server_ids: list[int]) -> ReportQuerySet:
        """The open ones about these rooms themselves, and not about somebody in them."""
        return self.open().filter(server__in=server_ids, seat="")


class Report(models.Model):
    """A player's complaint about another, or about a room, with what the server saw."""

    class Reason(models.TextChoices):
        ABUSE = "abuse", _("Abuse or harassment")
        NAME = "name", _("An offensive name or title")
        SPAM = "spam", _("Spam")
        CHEATING = "cheating", _("Cheating")
        OTHER = "other", _("Something else")

    class Status(models.TextChoices):
        OPEN = "open", _("Open")
        ACTED = "acted", _("Acted on")
        DISMISSED = "dismissed", _("Dismissed")
        ENDED = "ended", _("Room ended")

    status = models.CharField(
        _("status"), max_length=9, choices=Status, default=Status.OPEN, db_index=True
    )
    reason = models.CharField(_("reason"), max_length=8, choices=Reason)
    note = models.CharField(_("note"), max_length=500, blank=True)
    reporter = models.ForeignKey(
        Player, models.SET_NULL, null=True, related_name="+", verbose_name=_("reporter")
    )
    server = models.ForeignKey(Server, models.SET_NULL, null=True, verbose_name=_("room"))
    # Of the accused. A report on a room has the room's name and no seat.
    name = models.TextField(_("about"))
    seat = models.CharField(max_length=36, blank=True)
    player = models.ForeignKey(
        Player, models.SET_NULL, null=True, related_name="+", verbose_name=_("player")
    )
    address = models.CharField(max_length=64, blank=True)
    evidence = models.JSONField(default=dict)
    created_at = models.DateTimeField(_("reported"), default=timezone.now)

    objects = ReportQuerySet.as_manager()

    class Meta:
        verbose_name = _("report")
        verbose_name_plural = _("reports")

    def __str__(self) -> str:
        return f"{self.get_reason_display()}: {self.name[:60]}"

    def chat(self) -> list[ChatLine]:
        return msgspec.convert(self.evidence["chat"], list[ChatLine])


class BlockedWord(models.Model):
    word = models.CharField(_("word or phrase"), max_length=100, unique=True)

    class Meta:
        verbose_name = _("blocked word")
        verbose_name_plural = _("blocked words")

    def __str__(self) -> str:
        return self.word


def in_a_quarter_hour() -> datetime:
    return timezone.now() + timedelta(minutes=15)


class Announcement(models.Model):
    text = models.CharField(_("text"), max_length=300)
    server = models.ForeignKey(
        Server,
        models.CASCADE,
        null=True,
        blank=True,
        verbose_name=_("room"),
        help_text=_("Leave it empty to tell the whole site."),
    )
    expires_at = models.DateTimeField(
        _("shown until"),
        default=in_a_quarter_hour,
        help_text=_("Whoever arrives before then is told too."),
    )

    class Meta:
        verbose_name = _("announcement")
        verbose_name_plural = _("announcements")

    def __str__(self) -> str:
        return self.text


class SiteSettings(models.Model):
    """The site's settings. There is one row."""

    ONLY_ROW = 1

    allow_new_rooms = models.BooleanField(
        _("allow new rooms"),
        default=True,
        help_text=_("Switch this off before maintenance. Rooms that exist play on."),
    )
    # Goes up with any change to what is in force, so that workers can check their copy cheaply.
    revision = models.BigIntegerField(default=0, editable=False)

    class Meta:
        verbose_name = verbose_name_plural = _("site settings")

    def __str__(self) -> str:
        return gettext("Site settings")
