"""What every source of a game is read into, and the checks that they share."""

import posixpath
import re
import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from hashlib import sha256
from html.parser import HTMLParser
from typing import NamedTuple
from urllib.parse import unquote

import msgspec
from django.utils.translation import gettext_lazy as _

from rooms.catalogue.reading.errors import BadGameError
from rooms.catalogue.reading.manifest import MANIFEST, MAX_PICTURE_BYTES, Manifest, read_manifest

PAGE = "index.html"
LIBRARY = "gamesite.js"
MIB = 1024 * 1024
# In a module or an import map.
FULL_IMPORT = re.compile(
    rb"""(?:from|import\(?|"imports"\s*:\s*\{[^{}]*?)\s{0,9}["'](https?://[!#-&(-~]{1,200})["']"""
)


class Limits(NamedTuple):
    files: int
    file_bytes: int
    total_bytes: int

    def check(self, sizes: Iterable[tuple[str, int]]) -> None:
        """Takes paths and sizes, before any file is read. It stops at the first past a limit."""
        total, seen = 0, set()
        for path, size in sizes:
            total += size
            if path in seen:
                raise BadGameError(_("There are two files named %(path)s."), {"path": path})
            seen.add(path)
            if len(seen) > self.files:
                raise BadGameError(_("A game may have at most %(max)d files."), {"max": self.files})
            if size > self.file_bytes:
                raise too_large(path, self.file_bytes)
            if total > self.total_bytes:
                message = _("A game may take at most %(max)g MiB when it is unpacked.")
                raise BadGameError(message, {"max": self.total_bytes / MIB})


@dataclass(frozen=True)
class Package:
    manifest: Manifest
    # By path. Of a game at an address, only its picture.
    files: dict[str, bytes]
    address: str = ""
    # Whether its server lets a sandboxed page load modules, fonts and data.
    allows_any_origin: bool = True
    # A full address that an uploaded game seems to import. It may be only in a comment.
    full_import: str = ""

    def digest(self) -> str:
        hashes = sorted((path, sha256(data).digest()) for path, data in self.files.items())
        return sha256(msgspec.json.encode([self.manifest, self.address, hashes])).hexdigest()


def too_large(path: str, max_bytes: int) -> BadGameError:
    message = _("%(path)s is too large. The limit is %(max).3g MiB.")
    return BadGameError(message, {"path": path, "max": max_bytes / MIB})


def link_found(path: str) -> BadGameError:
    message = _("%(path)s is a link or a special file. A game may have only ordinary files.")
    return BadGameError(message, {"path": path})


def package_of(files: dict[str, bytes]) -> Package:
    files = in_game_folder(files)
    if MANIFEST not in files:
        message = _(
            "There is no gamesite.json in the game’s top folder. "
            "With Vite, put it in public/, build, and add dist/."
        )
        raise BadGameError(message)
    manifest = read_manifest(files[MANIFEST])
    if PAGE not in files:
        raise BadGameError(_("There is no index.html beside gamesite.json."))
    if picture := manifest.picture:
        if picture not in files:
            raise BadGameError(_("The picture %(path)s is not in the game."), {"path": picture})
        if len(files[picture]) > MAX_PICTURE_BYTES:
            raise too_large(picture, MAX_PICTURE_BYTES)
    PageChecker(files).feed(files[PAGE].decode(errors="replace"))
    return Package(manifest, files, full_import=find_full_import(files))


def in_game_folder(files: dict[str, bytes]) -> dict[str, bytes]:
    """People also zip the folder around the game, or their whole project."""
    if MANIFEST in files:
        return files
    folders = [path.removesuffix(MANIFEST) for path in files if path.endswith(f"/{MANIFEST}")]
    with_page = sorted(folder for folder in folders if folder + PAGE in files)
    if len(with_page) > 1:
        message = _("There is a game in %(first)s and in %(second)s. Add one folder at a time.")
        raise BadGameError(message, {"first": with_page[0], "second": with_page[1]})
    folder = next(iter(with_page or folders), "")
    return {path.removeprefix(folder): files[path] for path in files if path.startswith(folder)}


def find_full_import(files: dict[str, bytes]) -> str:
    scripts = (data for path, data in files.items() if path.endswith((".html", ".js", ".mjs")))
    found = next(filter(None, map(FULL_IMPORT.search, scripts)), None)
    return found[1].decode() if found else ""


class PageChecker(HTMLParser):
    """Refuses a page that would stay blank, since its scripts or styles could not load."""

    def __init__(self, paths: Collection[str]) -> None:
        super().__init__()
        self._paths = paths
        self._has_base = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = {name: (value or "").strip() for name, value in attrs}
        if tag == "base":
            self._has_base = True
        elif tag == "script":
            self._check(values.get("src", ""))
        elif tag == "link" and values.get("rel") in ("stylesheet", "modulepreload"):
            self._check(values.get("href", ""))

    def _check(self, address: str) -> None:
        if address.endswith((".ts", ".tsx", ".jsx")):
            message = _("index.html loads %(path)s. Build the game, and add the built folder.")
        elif address.lower().startswith(("//", "http:", "https:")):
            message = _(
                "index.html loads %(path)s from another site, which an uploaded game cannot. "
                "Copy that file into the game’s folder."
            )
        elif address.startswith("/"):
            message = _(
                "index.html loads %(path)s by an absolute path. Use relative paths. "
                'With Vite, set base: "./" in vite.config.js, or run: vite build --base=./'
            )
        elif self._is_missing(address):
            message = _(
                "index.html loads %(path)s, which is not in the game’s folder. "
                "Capital letters matter."
            )
        else:
            return
        raise BadGameError(message, {"path": address[:200]})

    def _is_missing(self, address: str) -> bool:
        if not address or self._has_base or address.startswith("data:"):
            return False
        path = unquote(re.split("[?#]", address)[0]).replace("\\", "/")
        path = posixpath.normpath(unicodedata.normalize("NFC", path))
        return path not in self._paths and posixpath.basename(path) != LIBRARY
