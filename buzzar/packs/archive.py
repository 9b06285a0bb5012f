"""Exports a pack with its media as one zip, and imports that again."""

from collections.abc import Iterator
from io import BytesIO, RawIOBase
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import msgspec
from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy as _

from buzzar.packs import limits
from buzzar.packs.archive_format import MANIFEST, Manifest, MediaEntry, check_archive
from buzzar.packs.media.uploads import store_media
from buzzar.packs.models import MediaFile, Pack
from buzzar.rules.pack import VERSION, PackContent
from rooms.exceptions import RefusalError
from rooms.files.subprocesses import ChildFailedError, content_for_child, run_limited
from rooms.files.zips import read_entry
from rooms.models import Player

CHUNK_BYTES = 64 * 1024
EXTENSIONS = {"audio/mpeg": "mp3", "audio/mp4": "m4a"}
REASONS = {
    "not_a_pack": _("That zip file is damaged, or is not an exported pack."),
    "newer_version": _("A newer release exported that pack. This site must be updated first."),
    "too_large": _("That pack has more text, pictures or clips than this site allows."),
}


class ChunkWriter(RawIOBase):
    """Takes what zipfile writes. It cannot seek, so zipfile never goes back to what was sent."""

    def __init__(self) -> None:
        self._buffer = BytesIO()

    def write(self, data: Any) -> int:
        return self._buffer.write(data)

    def take(self) -> Iterator[bytes]:
        written, self._buffer = self._buffer, BytesIO()
        written.seek(0)
        return iter(lambda: written.read(CHUNK_BYTES), b"")


def export_chunks(pack: Pack) -> Iterator[bytes]:
    """Holds one media file in memory at a time."""
    manifest = Manifest(VERSION, pack.content)
    output = ChunkWriter()
    # Media is compressed already.
    with ZipFile(output, "w", ZIP_DEFLATED, compresslevel=0) as archive:
        for number, media in enumerate(pack.media.order_by("created_at"), 1):
            if data := MediaFile.objects.filter(media=media).values_list("data", flat=True).first():
                extension = EXTENSIONS.get(media.content_type, media.content_type.split("/")[1])
                entry = manifest.media[media.pk] = MediaEntry(
                    f"media/{number}.{extension}", media.name
                )
                archive.writestr(entry.path, bytes(data))
                del data
                yield from output.take()
        # A file may have been deleted meanwhile.
        replace_media_ids(manifest.pack, {each: each for each in manifest.media})
        archive.writestr(MANIFEST, msgspec.json.encode(manifest), compresslevel=6)
    yield from output.take()


def read_manifest(file: UploadedFile) -> Manifest:
    """Raises RefusalError."""
    sizes = (settings.MEDIA_FILE_BYTES, limits.max_pack_media_bytes())
    try:
        result = run_limited(check_archive, content_for_child(file), *sizes)
    except ChildFailedError:
        result = "too_large"
    if isinstance(result, str):
        raise RefusalError("bad_archive", str(REASONS[result]), 415)
    return result


def store_archived_media(
    file: UploadedFile, manifest: Manifest, owner: Player, address: str
) -> PackContent:
    """Stores each file as an upload, and returns the content with the new ids."""
    ids = {}
    with ZipFile(file) as archive:
        for old_id, entry in manifest.media.items():
            ids[old_id] = store_media(
                owner, entry.name, read_entry(archive, entry.path), address, is_exported=True
            ).pk
    replace_media_ids(manifest.pack, ids)
    return manifest.pack


def replace_media_ids(content: PackContent, ids: dict[str, str]) -> None:
    for question in content.questions():
        question.picture, question.audio = (
            ids.get(question.picture, ""),
            ids.get(question.audio, ""),
        )
