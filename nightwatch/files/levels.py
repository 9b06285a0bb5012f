"""The Level Information File, .lif. docs/nightwatch-levels.md describes it."""

import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import Annotated, Any, NamedTuple

from msgspec import Meta

from nightwatch.files.parsing import FileError, FileStruct, convert, read_document
from nightwatch.files.resources import Resource
from nightwatch.files.validation import Placement, check_can_be_won, check_inside
from nightwatch.rules.level import Level, Post, Sprite
from nightwatch.rules.tilemap import (
    COVER,
    LOUD,
    NARROW,
    OPAQUE,
    SOLID,
    STEPS,
    UNIT,
    Tile,
    TileMap,
)

MAX_SIDE = 64
MAX_TILES = 20_000
MAX_NAME_LENGTH, MAX_DESCRIPTION_LENGTH = 40, 200
# The minimum and maximum count of each kind of dynamic object. Any other picture is an item.
OBJECT_LIMITS = {"Thief": (1, 1), "Guard": (0, 6), "Camera": (0, 8), "Exit": (1, 8), "Item": (1, 8)}
DEFAULT_GUARD_COUNT = 3

Repeats = Annotated[int, Meta(ge=1, le=MAX_SIDE)]
Layer = Annotated[int, Meta(ge=0, le=99)]


class StaticObject(FileStruct):
    id: int
    x: int
    y: int
    layer: Layer | None = None
    columns: Repeats = 1
    rows: Repeats = 1
    solid: bool = False
    opaque: bool | None = None
    cover: bool = False
    loud: bool = False
    narrow: bool = False
    children: list[Any] | dict[str, Any] = []

    @property
    def flags(self) -> int:
        opaque = self.narrow or (self.solid if self.opaque is None else self.opaque)
        traits = {SOLID: self.solid, OPAQUE: opaque, COVER: self.cover, LOUD: self.loud}
        return sum(flag for flag, has in (traits | {NARROW: self.narrow}).items() if has)


class DynamicObject(FileStruct):
    id: int
    x: int
    y: int
    direction: str = "S"
    layer: Layer = 0


class Contents(FileStruct):
    static: list[Any] = []
    dynamic: list[DynamicObject] = []


class LevelFile(FileStruct):
    version: float
    name: str
    data: Contents
    description: str = ""
    seconds: Annotated[int, Meta(ge=10, le=600)] = 120
    alarm_seconds: Annotated[int, Meta(ge=0, le=600)] = 4
    sight: Annotated[float, Meta(ge=2, le=10)] = 5
    clearance: Annotated[int, Meta(ge=3, le=20)] = 5
    smoke_bombs: Annotated[int, Meta(ge=0, le=9)] = 2


class StaticTile(NamedTuple):
    sprite: Sprite
    flags: int


def read_level(data: bytes, resources: Sequence[Resource]) -> Level:
    """Raises FileError for a level that is broken or cannot be won."""
    file = read_document(data, "N_Level", LevelFile)
    names = {texture: each.name for each in resources for texture in each.ids}
    tiles: list[StaticTile] = []
    for number, value in enumerate(file.data.static):
        add_static(value, f"N_Level.Data.Static[{number}]", Sprite(0, (0, 0), 0), names, tiles)
    objects = group_by_kind(file.data.dynamic, names)
    tilemap = build_tilemap(tiles, [each.tile for group in objects.values() for each in group])
    name = one_line(file.name, "N_Level.Name", MAX_NAME_LENGTH)
    level = Level(
        key=key_of(name),
        name=name,
        description=one_line(file.description, "N_Level.Description", MAX_DESCRIPTION_LENGTH),
        tilemap=tilemap,
        scenery=sorted((each.sprite for each in tiles), key=lambda sprite: sprite.layer),
        thief=objects["Thief"][0].post,
        guards=[each.post for each in objects["Guard"]],
        cameras=[each.post for each in objects["Camera"]],
        items=[Sprite(each.texture, each.tile, 0) for each in objects["Item"]],
        exits=[each.tile for each in objects["Exit"]],
        seconds=file.seconds,
        alarm_seconds=file.alarm_seconds,
        sight=round(file.sight * UNIT),
        clearance=file.clearance,
        smoke_bombs=file.smoke_bombs,
    )
    check_can_be_won(level, objects)
    return level if level.guards else replace(level, guards=default_posts(level))


def one_line(text: str, location: str, max_length: int) -> str:
    line = unicodedata.normalize("NFC", " ".join(text.split()))
    if any(unicodedata.category(each) in ("Cc", "Cs") for each in line):
        raise FileError(location, "it has a control character.")
    if len(line) > max_length:  # Normalising can make it longer.
        raise FileError(location, f"it may have at most {max_length} characters.")
    return line


def key_of(name: str) -> str:
    """The level's name in the protocol: Old Bank is N_OldBank."""
    if letters := re.sub(r"\W", "", name.removeprefix("N_")):
        return f"N_{letters}"
    raise FileError("N_Level.Name", "it needs at least one letter or digit.")


def add_static(
    value: Any, location: str, parent: Sprite, names: dict[int, str], tiles: list[StaticTile]
) -> None:
    """Adds a static object, and its children relative to it."""
    entry = convert(value, StaticObject, location)
    check_texture(entry.id, location, names)
    x, y = parent.tile[0] + entry.x, parent.tile[1] + entry.y
    check_inside((x, y), location, MAX_SIDE)
    check_inside((x + entry.columns - 1, y + entry.rows - 1), location, MAX_SIDE)
    layer, flags = parent.layer if entry.layer is None else entry.layer, entry.flags
    for tile in product(range(x, x + entry.columns), range(y, y + entry.rows)):
        tiles.append(StaticTile(Sprite(entry.id, (tile[0], tile[1]), layer), flags))
    if len(tiles) > MAX_TILES:
        raise FileError(location, f"a level may draw at most {MAX_TILES:,} tiles.")
    origin = Sprite(entry.id, (x, y), layer)
    for suffix, child in children_of(entry):
        add_static(child, f"{location}.Children{suffix}", origin, names, tiles)


def children_of(entry: StaticObject) -> Iterator[tuple[str, Any]]:
    """The document leaves their form open: a list, one object, or objects by name."""
    if isinstance(entry.children, list):
        yield from ((f"[{number}]", child) for number, child in enumerate(entry.children))
    elif all(isinstance(child, dict) for child in entry.children.values()):
        yield from ((f".{name}", child) for name, child in entry.children.items())
    else:
        yield "", entry.children


def check_texture(texture: int, location: str, names: dict[int, str]) -> None:
    if texture not in names:
        raise FileError(location, f"the resource file has no picture with the Id {texture}.")


def group_by_kind(
    entries: list[DynamicObject], names: dict[int, str]
) -> dict[str, list[Placement]]:
    objects: dict[str, list[Placement]] = {kind: [] for kind in OBJECT_LIMITS}
    for number, entry in enumerate(entries):
        location = f"N_Level.Data.Dynamic[{number}]"
        check_texture(entry.id, location, names)
        check_inside((entry.x, entry.y), location, MAX_SIDE)
        direction = next((way for way in STEPS if way == entry.direction.strip().upper()), None)
        if direction is None:
            raise FileError(f"{location}.Direction", 'it must be "N", "E", "S" or "W".')
        kind = names[entry.id] if names[entry.id] in OBJECT_LIMITS else "Item"
        objects[kind].append(Placement(location, entry.id, (entry.x, entry.y), direction))
        if len(objects[kind]) > (maximum := OBJECT_LIMITS[kind][1]):
            raise FileError(location, f"one {kind} too many. A level may have {maximum}.")
    ids = {name: f" (Id {texture})" for texture, name in names.items()}
    for kind, (minimum, _maximum) in OBJECT_LIMITS.items():
        if len(objects[kind]) < minimum:
            raise FileError("N_Level.Data.Dynamic", f"there is no {kind}{ids.get(kind, '')}.")
    return objects


def build_tilemap(tiles: list[StaticTile], occupied: list[Tile]) -> TileMap:
    positions = [each.sprite.tile for each in tiles] + occupied
    width, height = (max(axis) + 1 for axis in zip(*positions, strict=True))
    flags = bytearray(width * height)
    for sprite, tile_flags in tiles:
        flags[sprite.tile[1] * width + sprite.tile[0]] |= tile_flags
    return TileMap(width, height, bytes(flags))


def default_posts(level: Level) -> list[Post]:
    """Posts near the items and exits, for a file with no guards, like the document's example."""
    goals = [item.tile for item in level.items] + level.exits
    candidates, posts = [tile for tile in level.open_posts() if tile not in goals], []
    if len(candidates) < DEFAULT_GUARD_COUNT:
        reason = f"there is no room for guards {level.clearance} tiles from the thief."
        raise FileError("N_Level.Data", reason)
    for goal in (goals * DEFAULT_GUARD_COUNT)[:DEFAULT_GUARD_COUNT]:
        candidates.remove(tile := min(candidates, key=lambda each: abs(math.dist(each, goal) - 2)))
        posts.append(Post(tile, level.tilemap.most_open_direction(tile)))
    return posts
