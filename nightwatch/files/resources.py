"""The Resource Definition File, .rdf: which picture has which id."""

import struct
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import Annotated, Any

from msgspec import Meta, Struct

from nightwatch.files.parsing import FileError, FileStruct, convert, read_document

PNG_START = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"
MAX_CELLS = 4096

Size = Annotated[int, Meta(ge=1)]


class Entry(FileStruct):
    id: Annotated[int, Meta(ge=0, le=1_000_000)]
    source: str
    # Of one cell. The default is a square as tall as the picture.
    width: Size | None = None
    height: Size | None = None
    # How long an animation shows each cell.
    milliseconds: Size = 120


class ResourceFile(FileStruct):
    version: float
    data: dict[str, Any]


class Resource(Struct, rename="pascal"):
    name: str
    id: int
    source: str
    width: int
    height: int
    cells: int
    # Only an animation has this. Its cells share one id, while a sheet has one id per cell.
    milliseconds: int | None

    @property
    def ids(self) -> range:
        return range(self.id, self.id + (1 if self.milliseconds else self.cells))


def read_resources(data: bytes, open_source: Callable[[str], bytes]) -> list[Resource]:
    """`open_source` gives the picture at a path beside the file, or raises OSError."""
    resources, owners = [], dict[int, str]()
    for name, value in read_document(data, "N_Resources", ResourceFile).data.items():
        location = f"N_Resources.Data.{name}"
        resource = load_resource(name, convert(value, Entry, location), open_source, location)
        for texture in resource.ids:
            if owners.setdefault(texture, name) != name:
                raise FileError(location, f"{owners[texture]} has the id {texture} already.")
        resources.append(resource)
    return resources


def load_resource(
    name: str, entry: Entry, open_source: Callable[[str], bytes], location: str
) -> Resource:
    path = PurePosixPath(entry.source.strip())
    kind = path.suffix.lower()
    if kind not in (".spr", ".anm", ".png") or path.is_absolute() or ".." in path.parts:
        raise FileError(location, "Source must be a .spr, .anm or .png in or below this folder.")
    try:
        picture = open_source(str(path))
    except (OSError, ValueError):
        raise FileError(location, f"{str(path)!r} cannot be opened.") from None
    if not picture.startswith(PNG_START) or len(picture) < len(PNG_START) + 8:
        raise FileError(location, f"{path} is not a PNG picture.")
    sheet_width, sheet_height = struct.unpack_from("!II", picture, len(PNG_START))
    height = sheet_height if kind == ".png" else entry.height or sheet_height
    width = sheet_width if kind == ".png" else entry.width or height
    if not sheet_width or not sheet_height or sheet_width % width or sheet_height % height:
        size = f"{sheet_width} by {sheet_height}"
        raise FileError(location, f"{size} pixels do not make cells of {width} by {height}.")
    cells = (sheet_width // width) * (sheet_height // height)
    if cells > MAX_CELLS:
        raise FileError(location, f"a picture may have at most {MAX_CELLS} cells.")
    milliseconds = entry.milliseconds if kind == ".anm" else None
    return Resource(name, entry.id, str(path), width, height, cells, milliseconds)
