import secrets
from uuid import uuid4

import msgspec
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from buzzar.rules.pack import TITLE_LENGTH, VERSION, PackContent
from rooms.exceptions import RefusalError
from rooms.models import Player, Server

NAME_LENGTH = 200


def new_media_id() -> str:
    return secrets.token_hex(16)


class Media(models.Model):
    """A picture or clip. It never changes, so copies of a pack share it."""

    class Kind(models.TextChoices):
        # Also the names of the question's fields.
        PICTURE = "picture", _("Picture")
        AUDIO = "audio", _("Clip")

    id = models.CharField(max_length=32, primary_key=True, default=new_media_id, editable=False)
    # It counts toward this player's limit.
    uploader = models.ForeignKey(
        Player, models.SET_NULL, null=True, related_name="+", verbose_name=_("uploaded by")
    )
    kind = models.CharField(_("kind"), max_length=7, choices=Kind)
    content_type = models.CharField(_("format"), max_length=20)
    # It may give the answer away, so rooms never see it.
    name = models.CharField(_("file name"), max_length=NAME_LENGTH)
    size = models.PositiveIntegerField(_("bytes"))
    digest = models.CharField(max_length=64, db_index=True, editable=False)
    created_at = models.DateTimeField(_("uploaded"), default=timezone.now, editable=False)
    # When it was last uploaded or taken out of a question. It outlasts that for a while.
    touched_at = models.DateTimeField(default=timezone.now, editable=False)
    was_removed = models.BooleanField(default=False, editable=False)

    class Meta:
        verbose_name = _("picture or clip")
        verbose_name_plural = _("pictures and clips")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("pack_media", args=[self.pk])


class MediaFile(models.Model):
    """The bytes, apart, so that no list or deletion loads them."""

    media = models.OneToOneField(Media, models.CASCADE, primary_key=True, related_name="file")
    # For phones. Empty for a clip.
    small = models.BinaryField()
    data = models.BinaryField()

    def __str__(self) -> str:
        return self.media_id


class StoredContent(models.Model):
    version = models.PositiveSmallIntegerField(default=VERSION, editable=False)
    data = models.TextField(editable=False)

    class Meta:
        abstract = True

    @property
    def content(self) -> PackContent:
        """Decoded anew each time."""
        if self.version != VERSION:
            message = gettext("A newer release of this site saved that pack. Try again later.")
            raise RefusalError("unknown_version", message, 503)
        return msgspec.json.decode(self.data, type=PackContent)


class Pack(StoredContent):
    """Only `buzzar.packs.store` writes its content, and the columns that are derived from it."""

    uid = models.UUIDField(default=uuid4, unique=True, editable=False)
    owner = models.ForeignKey(
        Player, models.CASCADE, related_name="packs", db_index=False, verbose_name=_("owner")
    )
    title = models.CharField(_("title"), max_length=TITLE_LENGTH, blank=True)
    question_count = models.PositiveIntegerField(_("questions"), default=0)
    unfinished_count = models.PositiveIntegerField(_("unfinished"), default=0)
    size = models.PositiveIntegerField(_("bytes of text"), default=0)
    media = models.ManyToManyField(Media, related_name="packs", editable=False)
    # An undo may bring these back, also into a copy whose owner did not upload them.
    removed_media = models.ManyToManyField(Media, related_name="+", editable=False)
    revision = models.PositiveIntegerField(default=0, editable=False)
    # The number of the last change from each of the latest editor pages.
    applied_changes = models.TextField(blank=True, editable=False)
    # Whoever has it can take a copy.
    share_key = models.UUIDField(null=True, unique=True, editable=False)
    created_at = models.DateTimeField(_("created"), default=timezone.now, editable=False)
    changed_at = models.DateTimeField(_("changed"), default=timezone.now, editable=False)

    class Meta:
        verbose_name = _("pack")
        verbose_name_plural = _("packs")
        indexes = [models.Index(fields=["owner", "size"], name="pack_sizes")]

    def __str__(self) -> str:
        return self.title or gettext("Untitled quiz")

    def get_absolute_url(self) -> str:
        return reverse("pack", args=[self.uid])


class RoomPack(StoredContent):
    """The copy that a room plays."""

    server = models.OneToOneField(Server, models.CASCADE, primary_key=True, related_name="+")
    media = models.ManyToManyField(Media, related_name="room_packs")

    def __str__(self) -> str:
        return str(self.server_id)
