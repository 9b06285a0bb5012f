"""The library as one module, and as a tarball for `npm install`. Neither needs Node."""

import gzip
import re
import tarfile
from functools import cache
from hashlib import sha256
from io import BytesIO
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles import finders

from rooms.scripts import IMPORT, in_import_order

EXPORT = re.compile(r"^export (?!\{|class Gamesite )", re.MULTILINE)


def source(path: str) -> str:
    return Path(str(finders.find(path))).read_text("utf-8")


def bundle(entry: str) -> str:
    """For people to read, so it has one scope: no two modules may use the same top-level name."""
    paths = in_import_order([entry], source)
    return "\n".join(EXPORT.sub("", IMPORT.sub("", source(path))) for path in paths)


@cache
def module() -> str:
    notice = "/*! Gamesite library. Copyright (c) the Gamesite contributors. MIT License. */\n"
    return notice + bundle("relay/gamesite.js")


@cache
def package_file(name: str) -> str:
    return Path(settings.NPM_PACKAGE_DIR, name).read_text("utf-8")


@cache
def tarball() -> bytes:
    """The same bytes on every machine, since lock files hold their hash."""
    files = {name: package_file(name) for name in ("package.json", "LICENSE", "gamesite.d.ts")}
    archive = BytesIO()
    with tarfile.open(fileobj=archive, mode="w", format=tarfile.USTAR_FORMAT) as tar:
        for name, text in (files | {"gamesite.js": module()}).items():
            entry, content = tarfile.TarInfo(f"package/{name}"), text.encode()
            entry.size = len(content)
            tar.addfile(entry, BytesIO(content))
    result = BytesIO()
    # Not compressed, because builds of zlib compress differently.
    with gzip.GzipFile(fileobj=result, mode="wb", compresslevel=0, mtime=0) as wrapper:
        wrapper.write(archive.getvalue())
    return result.getvalue()


@cache
def tarball_name() -> str:
    return f"gamesite-{sha256(tarball()).hexdigest()[:12]}"
