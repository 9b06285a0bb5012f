"""Reads a game within the site's limits. Each function raises BadGameError."""

from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext as _

from rooms.catalogue.reading.addresses import page_address, read_address
from rooms.catalogue.reading.errors import BadGameError
from rooms.catalogue.reading.folders import read_folder
from rooms.catalogue.reading.manifest import MANIFEST
from rooms.catalogue.reading.package import Limits, Package, too_large
from rooms.catalogue.reading.zips import read_zip
from rooms.files.subprocesses import ChildFailedError, content_for_child, run_limited


def limits() -> Limits:
    return Limits(settings.GAME_FILES, settings.GAME_FILE_BYTES, settings.GAME_BYTES)


def from_path(path: Path) -> Package:
    """A folder or a zip on this machine."""
    try:
        if path.is_dir() or path.name == MANIFEST:
            return read_folder(path if path.is_dir() else path.parent, limits())
        if path.stat().st_size > settings.GAME_BYTES:
            raise too_large(path.name, settings.GAME_BYTES)
        return in_child(read_zip, path.read_bytes(), limits())
    except OSError as error:
        params = {"path": error.filename or path, "reason": error.strerror}
        raise BadGameError(_("%(path)s could not be read: %(reason)s"), params) from None


def from_upload(file: UploadedFile) -> Package:
    return in_child(read_zip, content_for_child(file), limits())


def from_address(typed: str) -> Package:
    site, game = urlsplit(settings.SITE_ORIGIN), urlsplit(page_address(typed))
    # Cookies ignore the port, so that server would get those of every player.
    if game.hostname == site.hostname and game.path.startswith(f"{settings.SITE_PATH}/"):
        raise BadGameError(_("That address shares this site’s cookies. Upload the game instead."))
    if (site.scheme, game.scheme) == ("https", "http"):
        raise BadGameError(_("This site uses https, so browsers load only https games in it."))
    return in_child(read_address, typed)


def in_child(read: Callable[..., Package], *args: Any) -> Package:
    try:
        return run_limited(read, *args)
    except ChildFailedError:
        raise BadGameError(_("Reading that game took too much time or memory.")) from None
