"""The levels and pictures that this site holds: its own, and those that staff upload."""

from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from django.templatetags.static import static
from django.utils.translation import gettext, gettext_noop

from nightwatch.files.levels import read_level
from nightwatch.files.reading import FileError
from nightwatch.files.resources import Resource, read_resources
from nightwatch.models import UploadedLevel
from nightwatch.rules.level import Level

APP = Path(__file__).parent
RESOURCE_FILE = APP / "static/nightwatch/nightwatch.rdf"
OWN_FILES = {
    f"N_{name}": APP / f"levels/{name.lower()}.lif"
    for name in (gettext_noop("Park"), gettext_noop("Museum"), gettext_noop("Prison"))
}


class Offer(NamedTuple):
    key: str
    name: str
    description: str


def read_resource_file(path: Path) -> list[Resource]:
    return read_resources(path.read_bytes(), lambda source: (path.parent / source).read_bytes())


@cache
def resources() -> list[Resource]:
    return read_resource_file(RESOURCE_FILE)


@cache
def own_levels() -> dict[str, Level]:
    return {key: read_level(path.read_bytes(), resources()) for key, path in OWN_FILES.items()}


@lru_cache(16)
def read_text(source: str) -> Level:
    return read_level(source.encode(), resources())


def offers() -> list[Offer]:
    own = [Offer(key, gettext(each.name), each.description) for key, each in own_levels().items()]
    uploaded = UploadedLevel.objects.filter(offered=True).values_list(*Offer._fields)
    return own + [Offer(*row) for row in uploaded]


def find_source(key: str) -> str | None:
    if key in OWN_FILES:
        return OWN_FILES[key].read_text("utf-8")
    if not key.isprintable():  # PostgreSQL refuses even to look for a NUL.
        return None
    levels = UploadedLevel.objects.filter(key=key, offered=True)
    return levels.values_list("source", flat=True).first()


def find_level(key: str) -> Level | None:
    if key in OWN_FILES:
        return own_levels()[key]
    try:
        return read_text(source) if (source := find_source(key)) else None
    except FileError:  # It was uploaded for a resource file that has changed since.
        return None


def resources_for_pages() -> list[dict[str, Any]]:
    return [{"Url": static(f"nightwatch/{each.source}"), "Resource": each} for each in resources()]


def level_for_pages(level: Level) -> dict[str, Any]:
    """Children and repeats are spelt out, so that a page needs no reader of its own."""
    return {
        "Key": level.key,
        "Name": gettext(level.name) if level.key in OWN_FILES else level.name,
        "Width": level.ground.width,
        "Height": level.ground.height,
        "Flags": list(level.ground.flags),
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
