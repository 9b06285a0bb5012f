import stat
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from django.utils.translation import gettext_lazy as _

from rooms.catalogue.reading.errors import BadGameError
from rooms.catalogue.reading.package import Limits, Package, link_found, package_of
from rooms.catalogue.reading.paths import clean_path, is_left_out
from rooms.files.zips import read_entry

ENCRYPTED, UTF_8_NAME = 0x1, 0x800


def read_zip(data: bytes, limits: Limits) -> Package:
    """For a child process. Every entry is checked before one is unpacked. Raises BadGameError."""
    try:
        archive = ZipFile(BytesIO(data))
        limits.check((path, entry.file_size) for path, entry in files_in(archive))
        files = {path: read_whole(archive, entry) for path, entry in files_in(archive)}
    except (BadGameError, MemoryError):
        raise
    except Exception:  # zipfile and its decompressors raise many kinds.
        raise BadGameError(_("That file is damaged, or is not a zip file.")) from None
    return package_of(files)


def files_in(archive: ZipFile) -> Iterator[tuple[str, ZipInfo]]:
    for entry in archive.infolist():
        name = name_of(entry)
        if is_left_out(path := clean_path(name)) or name.endswith(("/", "\\")):
            continue
        if stat.S_IFMT(entry.external_attr >> 16) not in (0, stat.S_IFREG):
            raise link_found(path)
        if entry.flag_bits & ENCRYPTED:
            raise BadGameError(_("That zip file has a password. Make one without."))
        if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise BadGameError(_("That zip file has an unusual compression. Use Deflate."))
        yield path, entry


def name_of(entry: ZipInfo) -> str:
    """macOS and `zip` write UTF-8 without saying so."""
    if not entry.flag_bits & UTF_8_NAME:
        with suppress(UnicodeError):
            return entry.orig_filename.encode("cp437").decode()
    return entry.orig_filename


def read_whole(archive: ZipFile, entry: ZipInfo) -> bytes:
    """An entry that is longer than it states fails its checksum."""
    if len(data := read_entry(archive, entry.filename)) != entry.file_size:
        raise BadZipFile
    return data
