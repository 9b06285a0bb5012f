import secrets

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from rooms.catalogue.reading.package import PAGE
from rooms.catalogue.reading.paths import MAX_PATH_LENGTH
from rooms.models import Game


def new_key() -> str:
    return secrets.token_hex(8)


class Release(models.Model):
    """One version of a game. It never changes, and a room keeps the one that it began with."""

    # Part of its files' addresses, so browsers may keep them for good.
    key = models.CharField(max_length=16, primary_key=True, default=new_key)
    game = models.ForeignKey(Game, models.CASCADE, related_name="releases")
    version = models.CharField(_("version"), max_length=50)
    description = models.TextField(_("description"))
    picture = models.CharField(max_length=MAX_PATH_LENGTH, blank=True)
    min_players = models.PositiveSmallIntegerField()
    max_players = models.PositiveSmallIntegerField()
    has_chat = models.BooleanField()
    open_to_watchers = models.BooleanField()
    # Of a game on another web server.
    address = models.TextField(_("address"), blank=True)
    digest = models.CharField(max_length=64)
    size = models.PositiveBigIntegerField(_("size"))
    # New rooms get it. False while its files are being stored, and after an update.
    is_current = models.BooleanField(default=False)
    changed_at = models.DateTimeField(_("added"), default=timezone.now)

    class Meta:
        verbose_name = _("published game")
        verbose_name_plural = _("published games")
        constraints = [
            models.UniqueConstraint(
                fields=["game"], condition=Q(is_current=True), name="one_current_release"
            )
        ]

    def __str__(self) -> str:
        return f"{self.game.name} {self.version}"

    def file_url(self, path: str) -> str:
        return reverse("game_file", args=[self.key, path])

    @property
    def page_url(self) -> str:
        return self.address or self.file_url(PAGE)


class ReleaseFile(models.Model):
    release = models.ForeignKey(Release, models.CASCADE, related_name="files", db_index=False)
    path = models.CharField(max_length=MAX_PATH_LENGTH)
    size = models.PositiveBigIntegerField()
    data = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["release", "path"], name="one_file_a_path")]

    def __str__(self) -> str:
        return self.path
