"""The static files as they were at start-up, and the hash of them that is in their URLs."""

from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles import finders
from django.contrib.staticfiles.storage import StaticFilesStorage

# A larger file stays on disk, and browsers revalidate it.
MAX_FILE_BYTES = 1024 * 1024
VERSION_PATTERN = "[0-9a-f]{12}"


@cache
def contents() -> dict[str, bytes]:
    """Read once, since an upgrade replaces the files under a running server."""
    found: dict[str, bytes | None] = {}
    for finder in finders.get_finders():
        for name, storage in finder.list([".*"]):
            with suppress(OSError):
                path = Path(storage.path(name))
                # ServeStatic decides whether a link may be followed.
                is_kept = not path.is_symlink() and path.stat().st_size <= MAX_FILE_BYTES
                found.setdefault(Path(name).as_posix(), path.read_bytes() if is_kept else None)
    return {name: content for name, content in found.items() if content is not None}


@cache
def version() -> str:
    digest = sha256()
    for name, content in sorted(contents().items()):
        digest.update(f"{name!a} {len(content)}\n".encode() + content)
    return digest.hexdigest()[:12]


class VersionedStorage(StaticFilesStorage):
    """One hash for all files, as a folder, so that relative imports and CSS URLs carry it too."""

    def url(self, name: str | None) -> str:
        return super().url(name if settings.DEBUG else f"{version()}/{(name or '').lstrip('/')}")
