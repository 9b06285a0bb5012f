import os
import stat
from collections.abc import Iterator
from pathlib import Path

from rooms.catalogue.reading.package import Limits, Package, link_found, package_of
from rooms.catalogue.reading.paths import clean_path, is_left_out


def read_folder(folder: Path, limits: Limits) -> Package:
    """Raises BadGameError and OSError."""
    limits.check((path, file.stat().st_size) for path, file in files_in(folder))
    return package_of({path: file.read_bytes() for path, file in files_in(folder)})


def files_in(folder: Path, prefix: str = "") -> Iterator[tuple[str, Path]]:
    for file in folder.iterdir():
        if is_left_out(path := clean_path(prefix + file.name)):
            continue
        mode = os.lstat(file).st_mode
        if stat.S_ISDIR(mode):
            yield from files_in(file, f"{path}/")
        elif stat.S_ISREG(mode):
            yield path, file
        else:
            raise link_found(path)
