"""The site's levels and pictures: the built-in ones, and levels that staff upload."""

from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from django.templatetags.static import static
from django.utils.translation import gettext, gettext_noop

from nightwatch.files.levels import read_level
from nightwatch.files.parsing import FileError
from nightwatch.files.resources import Resource, read_resources
from nightwatch.models import UploadedLevel
from nightwatch.rules.level import Level

APP = Path(__file__).parent
RESOURCE_FILE = APP / "static/nightwatch/nightwatch.rdf"
BUILT_IN_FILES = {
    f"N_{name}": APP / f"levels/{name.lower()}.lif"
    for name in (gettext_noop("Park"), gettext_noop("Museum"), gettext_noop("Prison"))
}
# For the translators, since no texts are extracted from level files.
DESCRIPTIONS = (
    gettext_noop("Long sight lines. Hide in tall grass, and keep off the crunching gravel."),
    gettext_noop("Rooms and doorways, with cameras, creaking parquet and quick alarms."),
    gettext_noop("Four guards in tight corridors, and air vents that only the thief fits."),
)


class LevelSummary(NamedTuple):
    key: str
    name: str
    description: str


def read_resource_file(path: Path) -> list[Resource]:
    return read_resources(path.read_bytes(), lambda source: (path.parent / source).read_bytes())


@cache
def resources() -> list[Resource]:
    return read_resource_file(RESOURCE_FILE)


@cache
def built_in_levels() -> dict[str, Level]:
    return {key: read_level(path.read_bytes(), resources()) for key, path in BUILT_IN_FILES.items()}


@lru_cache(16)
def parse_level(source: str) -> Level:
    return read_level(source.encode(), resources())


def available_levels() -> list[LevelSummary]:
    built_in = [
        LevelSummary(key, gettext(each.name), gettext(each.description))
        for key, each in built_in_levels().items()
    ]
    uploaded = UploadedLevel.objects.filter(offered=True).values_list(*LevelSummary._fields)
    return built_in + [LevelSummary(*row) for row in uploaded]


def find_source(key: str) -> str | None:
    if key in BUILT_IN_FILES:
        return BUILT_IN_FILES[key].read_text("utf-8")
    if not key.isprintable():  # PostgreSQL rejects a query that contains NUL.
        return None
    levels = UploadedLevel.objects.filter(key=key, offered=True)
    return levels.values_list("source", flat=True).first()


def find_level(key: str) -> Level | None:
    if key in BUILT_IN_FILES:
        return built_in_levels()[key]
    try:
        return parse_level(source) if (source := find_source(key)) else None
    except FileError:  # It was uploaded for a resource file that has changed since.
        return None


def resources_for_pages() -> list[dict[str, Any]]:
    return [{"Url": static(f"nightwatch/{each.source}"), "Resource": each} for each in resources()]


def level_for_pages(level: Level) -> dict[str, Any]:
    """Children and repeats are expanded, so that a page needs no level parser."""
    return {
        "Key": level.key,
        "Name": gettext(level.name) if level.key in BUILT_IN_FILES else level.name,
        "Width": level.tilemap.width,
        "Height": level.tilemap.height,
        "Flags": list(level.tilemap.flags),
        "Scenery": level.scenery,
        "Thief": level.thief,
        "Guards": level.guards,
        "Cameras": level.cameras,
        "Items": level.items,
        "Exits": level.exits,
        "Seconds": level.seconds,
        "AlarmSeconds": level.alarm_seconds,
        "Sight": level.sight,
        "Clearance": level.clearance,
    }
