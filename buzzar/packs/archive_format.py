"""The zip that a pack is exported as: `pack.json`, and its media in `media/`.

This part needs no settings, so that a child process can check a stranger's archive.
"""

from io import BytesIO
from typing import Literal
from zipfile import ZipFile

import msgspec

from buzzar.rules.pack import MAX_QUESTIONS, VERSION, PackContent
from rooms.files.zips import read_entry

MANIFEST = "pack.json"
MAX_MANIFEST_BYTES = 4 * 2**20
# A picture and a clip for each question. macOS doubles the entries when it zips a folder.
MAX_ENTRIES = 4 * MAX_QUESTIONS + 10

Cause = Literal["not_a_pack", "newer_version", "too_large"]


class MediaEntry(msgspec.Struct):
    path: str
    # What the file was called when it was uploaded.
    name: str


class Versioned(msgspec.Struct):
    version: int


class Manifest(Versioned):
    pack: PackContent
    # By the ids that the questions use.
    media: dict[str, MediaEntry] = {}


def check_archive(data: bytes, max_file_bytes: int, max_media_bytes: int) -> Manifest | Cause:
    """If it returns a manifest, each of its paths can be read and is within the limits."""
    try:
        return checked_manifest(ZipFile(BytesIO(data)), max_file_bytes, max_media_bytes)
    except MemoryError:
        return "too_large"
    except Exception:  # zipfile and its decompressors raise many kinds.
        return "not_a_pack"


def checked_manifest(
    archive: ZipFile, max_file_bytes: int, max_media_bytes: int
) -> Manifest | Cause:
    if len(archive.infolist()) > MAX_ENTRIES:
        return "too_large"
    # Safari unpacks a download, so the host may have zipped its folder again.
    path = min((name for name in archive.namelist() if name.split("/")[-1] == MANIFEST), key=len)
    if archive.getinfo(path).file_size > MAX_MANIFEST_BYTES:
        return "too_large"
    encoded = read_entry(archive, path)
    if msgspec.json.decode(encoded, type=Versioned).version > VERSION:
        return "newer_version"
    manifest = msgspec.json.decode(encoded, type=Manifest)
    questions = list(manifest.pack.questions())
    used = {each for q in questions for each in (q.picture, q.audio) if each}
    if not used <= manifest.media.keys():
        return "not_a_pack"
    manifest.media = {each: entry for each, entry in manifest.media.items() if each in used}
    for entry in manifest.media.values():
        entry.path = path.removesuffix(MANIFEST) + entry.path
    sizes = [archive.getinfo(entry.path).file_size for entry in manifest.media.values()]
    if (
        len(questions) > MAX_QUESTIONS
        or max(sizes, default=0) > max_file_bytes
        or sum(sizes) > max_media_bytes
    ):
        return "too_large"
    for entry in manifest.media.values():
        read_entry(archive, entry.path)
    return manifest
