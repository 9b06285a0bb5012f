from hashlib import sha256

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from buzzar.packs import limits
from buzzar.packs.media.cleanup import delete_unused
from buzzar.packs.models import NAME_LENGTH, Media, MediaFile
from rooms.exceptions import RefusalError
from rooms.files.media import CleanFile
from rooms.files.subprocesses import ChildFailedError, run_limited
from rooms.models import Player
from rooms.names import tidy
from rooms.scores.bests import lock_player

REASONS = {
    "unknown_format": _(
        "That is no picture (JPEG, PNG, WebP, GIF) or clip (MP3, M4A, Ogg, WAV) that all "
        "browsers can use."
    ),
    "damaged": _("That file is damaged or incomplete."),
    "too_many_pixels": _("That picture has too many pixels. Scale it down first."),
    "not_only_audio": _("That file holds more than one clip, such as video or chapters."),
    "too_costly": _("That file takes too much time or memory to read."),
}


def store_media(
    uploader: Player, name: str, data: bytes, address: str, *, is_exported: bool = False
) -> Media:
    """Checks the limits, cleans the file and stores it. Call it outside any transaction.

    `uploader` must be saved. Unless a pack refers to the result within an hour, it is deleted.
    """
    limits.check_file_size(len(data))
    # A file from an export is clean already, and would lose quality each time.
    known = Media.objects.filter(digest=sha256(data).hexdigest())
    own = known.filter(uploader=uploader)
    if own.update(touched_at=timezone.now(), was_removed=False) and (media := own.first()):
        return media
    make_space(uploader, len(data))
    limits.charge_address(address, len(data))
    stored = known.values_list("content_type", "file__small").first()
    clean = CleanFile(stored[0], data, bytes(stored[1])) if stored else cleaned(data, is_exported)
    size = len(clean.data) + len(clean.small)
    limits.check_file_size(len(clean.data))
    limits.refund_address(address, len(data) - size)
    with transaction.atomic():
        if not lock_player(uploader.pk):
            raise RefusalError("no_such_player", str(_("Your data has been deleted.")), 404)
        limits.check_media_space(uploader, size)
        media = Media.objects.create(
            uploader=uploader,
            kind=Media.Kind.PICTURE if clean.small else Media.Kind.AUDIO,
            content_type=clean.content_type,
            name=tidy(name)[:NAME_LENGTH],
            size=size,
            digest=sha256(clean.data).hexdigest(),
        )
        MediaFile.objects.create(media=media, small=clean.small, data=clean.data)
    return media


def make_space(uploader: Player, size: int) -> None:
    """What is kept only for an undo gives way to a new upload."""
    try:
        limits.check_media_space(uploader, size)
    except RefusalError:
        delete_unused(Media.objects.filter(uploader=uploader, was_removed=True))
        limits.check_media_space(uploader, size)


def cleaned(data: bytes, is_exported: bool) -> CleanFile:
    # Only a worker that needs Pillow spends the memory.
    from buzzar.packs.media.cleaning import clean_file

    try:
        result: CleanFile | str = run_limited(clean_file, data, is_exported)
    except ChildFailedError:
        result = "too_costly"
    if isinstance(result, str):
        raise RefusalError("bad_media", str(REASONS[result]), 415)
    return result
