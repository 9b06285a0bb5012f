"""The Level Information File, .lif. docs/nightwatch-levels.md describes it."""

import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import Annotated, Any, NamedTuple

from msgspec import Meta

from nightwatch.files.fairness import Spot, check_can_be_won, check_inside
from nightwatch.files.reading import FileError, Part, convert, read_document
from nightwatch.files.resources import Resource
from nightwatch.rules.ground import (
    COVER,
    LOUD,
    NARROW,
    OPAQUE,
    SOLID,
    STEPS,
    UNIT,
    Ground,
    Tile,
)
from nightwatch.rules.level import Level, Picture, Post

MAX_SIDE = 64
MAX_TILES = 20_000
LONGEST_NAME, LONGEST_DESCRIPTION = 40, 200
# The fewest and the most of each kind of dynamic object. Whatever has no other part is an item.
CAST = {"Thief": (1, 1), "Guard": (0, 6), "Camera": (0, 8), "Exit": (1, 8), "Item": (1, 8)}
USUAL_GUARDS = 3

Repeats = Annotated[int, Meta(ge=1, le=MAX_SIDE)]
Layer = Annotated[int, Meta(ge=0, le=99)]


class StaticObject(Part):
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


class DynamicObject(Part):
    id: int
    x: int
    y: int
    direction: str = "S"
    layer: Layer = 0


class Contents(Part):
    static: list[Any] = []
    dynamic: list[DynamicObject] = []


class LevelFile(Part):
    version: float
    name: str
    data: Contents
    description: str = ""
    seconds: Annotated[int, Meta(ge=10, le=600)] = 120
    alarm_seconds: Annotated[int, Meta(ge=0, le=600)] = 4
    sight: Annotated[float, Meta(ge=2, le=10)] = 5
    clearance: Annotated[int, Meta(ge=3, le=20)] = 5
    smoke_bombs: Annotated[int, Meta(ge=0, le=9)] = 2


class Laid(NamedTuple):
    picture: Picture
    flags: int


def read_level(data: bytes, resources: Sequence[Resource]) -> Level:
    """Raises FileError for a level that is broken or cannot be won."""
    file = read_document(data, "N_Level", LevelFile)
    names = {texture: each.name for each in resources for texture in each.ids}
    laid: list[Laid] = []
    for number, value in enumerate(file.data.static):
        lay(value, f"N_Level.Data.Static[{number}]", Picture(0, (0, 0), 0), names, laid)
    cast = sort_cast(file.data.dynamic, names)
    ground = make_ground(laid, [spot.tile for spots in cast.values() for spot in spots])
    name = one_line(file.name, "N_Level.Name", LONGEST_NAME)
    level = Level(
        key=key_of(name),
        name=name,
        description=one_line(file.description, "N_Level.Description", LONGEST_DESCRIPTION),
        ground=ground,
        scenery=sorted((each.picture for each in laid), key=lambda picture: picture.layer),
        thief=cast["Thief"][0].post,
        guards=[spot.post for spot in cast["Guard"]],
        cameras=[spot.post for spot in cast["Camera"]],
        items=[Picture(spot.texture, spot.tile, 0) for spot in cast["Item"]],
        exits=[spot.tile for spot in cast["Exit"]],
        seconds=file.seconds,
        alarm_seconds=file.alarm_seconds,
        sight=round(file.sight * UNIT),
        clearance=file.clearance,
        smoke_bombs=file.smoke_bombs,
    )
    check_can_be_won(level, cast)
    return level if level.guards else replace(level, guards=usual_posts(level))


def one_line(text: str, place: str, longest: int) -> str:
    line = unicodedata.normalize("NFC", " ".join(text.split()))
    if any(unicodedata.category(each) in ("Cc", "Cs") for each in line):
        raise FileError(place, "it has a control character.")
    if len(line) > longest:  # Normalising can make it longer.
        raise FileError(place, f"it may have at most {longest} characters.")
    return line


def key_of(name: str) -> str:
    """The level's name in the protocol: Old Bank is N_OldBank."""
    if letters := re.sub(r"\W", "", name.removeprefix("N_")):
        return f"N_{letters}"
    raise FileError("N_Level.Name", "it needs at least one letter or digit.")


def lay(value: Any, place: str, parent: Picture, names: dict[int, str], laid: list[Laid]) -> None:
    """Adds a static object, and its children relative to it."""
    thing = convert(value, StaticObject, place)
    check_texture(thing.id, place, names)
    x, y = parent.tile[0] + thing.x, parent.tile[1] + thing.y
    check_inside((x, y), place, MAX_SIDE)
    check_inside((x + thing.columns - 1, y + thing.rows - 1), place, MAX_SIDE)
    layer, flags = parent.layer if thing.layer is None else thing.layer, thing.flags
    for tile in product(range(x, x + thing.columns), range(y, y + thing.rows)):
        laid.append(Laid(Picture(thing.id, (tile[0], tile[1]), layer), flags))
    if len(laid) > MAX_TILES:
        raise FileError(place, f"a level may draw at most {MAX_TILES:,} tiles.")
    for suffix, child in children_of(thing):
        lay(child, f"{place}.Children{suffix}", Picture(thing.id, (x, y), layer), names, laid)


def children_of(thing: StaticObject) -> Iterator[tuple[str, Any]]:
    """The document leaves their form open: a list, one object, or objects by name."""
    if isinstance(thing.children, list):
        yield from ((f"[{number}]", child) for number, child in enumerate(thing.children))
    elif all(isinstance(child, dict) for child in thing.children.values()):
        yield from ((f".{name}", child) for name, child in thing.children.items())
    else:
        yield "", thing.children


def check_texture(texture: int, place: str, names: dict[int, str]) -> None:
    if texture not in names:
        raise FileError(place, f"the resource file has no picture with the Id {texture}.")


def sort_cast(things: list[DynamicObject], names: dict[int, str]) -> dict[str, list[Spot]]:
    cast: dict[str, list[Spot]] = {kind: [] for kind in CAST}
    for number, thing in enumerate(things):
        place = f"N_Level.Data.Dynamic[{number}]"
        check_texture(thing.id, place, names)
        check_inside((thing.x, thing.y), place, MAX_SIDE)
        direction = next((way for way in STEPS if way == thing.direction.strip().upper()), None)
        if direction is None:
            raise FileError(f"{place}.Direction", 'it must be "N", "E", "S" or "W".')
        kind = names[thing.id] if names[thing.id] in CAST else "Item"
        cast[kind].append(Spot(place, thing.id, (thing.x, thing.y), direction))
        if len(cast[kind]) > CAST[kind][1]:
            raise FileError(place, f"one {kind} too many. A level may have {CAST[kind][1]}.")
    ids = {name: f" (Id {texture})" for texture, name in names.items()}
    for kind, (fewest, _most) in CAST.items():
        if len(cast[kind]) < fewest:
            raise FileError("N_Level.Data.Dynamic", f"there is no {kind}{ids.get(kind, '')}.")
    return cast


def make_ground(laid: list[Laid], occupied: list[Tile]) -> Ground:
    tiles = [each.picture.tile for each in laid] + occupied
    width, height = (max(axis) + 1 for axis in zip(*tiles, strict=True))
    flags = bytearray(width * height)
    for picture, own in laid:
        flags[picture.tile[1] * width + picture.tile[0]] |= own
    return Ground(width, height, bytes(flags))


def usual_posts(level: Level) -> list[Post]:
    """For a file that names no guards, as the document's example: beside the items and exits."""
    sights = [item.tile for item in level.items] + level.exits
    spots, posts = [tile for tile in level.open_posts() if tile not in sights], []
    if len(spots) < USUAL_GUARDS:
        reason = f"there is no room for guards {level.clearance} tiles from the thief."
        raise FileError("N_Level.Data", reason)
    for sight in (sights * USUAL_GUARDS)[:USUAL_GUARDS]:
        spots.remove(tile := min(spots, key=lambda spot: abs(math.dist(spot, sight) - 2)))
        posts.append(Post(tile, level.ground.most_open_way(tile)))
    return posts
