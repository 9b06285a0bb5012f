"""gamesite.json"""

import json
import re
import unicodedata
from difflib import get_close_matches
from hashlib import sha256
from typing import Annotated

import msgspec
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _
from msgspec import Meta, Struct

from rooms.catalogue.reading.errors import BadGameError
from rooms.catalogue.reading.paths import clean_path
from rooms.names import is_visible, tidy

MANIFEST = "gamesite.json"
MAX_MANIFEST_BYTES = 16 * 1024
MAX_PICTURE_BYTES = 1024 * 1024
MAX_SLUG_LENGTH = 50
PICTURE_SUFFIXES = (".svg", ".png", ".jpg", ".jpeg", ".webp")

PlayerCount = Annotated[int, Meta(ge=1, le=100)]


class Players(Struct, forbid_unknown_fields=True):
    min: PlayerCount = 1
    max: PlayerCount = 8


class Manifest(Struct, kw_only=True):
    name: Annotated[str, Meta(max_length=40)]
    version: Annotated[str, Meta(max_length=50)]
    description: Annotated[str, Meta(max_length=200)]
    picture: str = ""
    players: Players = msgspec.field(default_factory=Players)
    slug: Annotated[str, Meta(pattern=r"^[a-z0-9_-]*\Z", max_length=MAX_SLUG_LENGTH)] = ""
    chat: bool = True
    watchers: bool = False


def read_manifest(data: bytes) -> Manifest:
    """Its texts are tidied, and it has a slug. Raises BadGameError."""
    if len(data) > MAX_MANIFEST_BYTES:
        raise invalid(f"larger than {MAX_MANIFEST_BYTES} bytes")
    try:
        # Unlike msgspec, it takes a BOM and UTF-16, as Windows saves them. 1.10 stays "1.10".
        manifest = msgspec.convert(in_full_form(json.loads(data, parse_float=str)), Manifest)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise invalid(error) from None
    for field in ("name", "version", "description"):
        if not is_visible(text := tidy(getattr(manifest, field))):
            raise BadGameError(_("In gamesite.json, “%(field)s” is empty."), {"field": field})
        setattr(manifest, field, text)
    if manifest.players.min > manifest.players.max:
        raise BadGameError(_("In gamesite.json, “players” needs a max of at least its min."))
    if manifest.picture:
        manifest.picture = clean_path(manifest.picture)
        if not manifest.picture.lower().endswith(PICTURE_SUFFIXES):
            raise BadGameError(_("The picture must be an SVG, PNG, JPEG or WebP file."))
    manifest.slug = manifest.slug or slug_for(manifest.name)
    return manifest


def in_full_form(fields: object) -> object:
    if not isinstance(fields, dict):
        return fields
    # Other tools may keep fields of their own here, but a misspelt one must not pass unnoticed.
    for name in fields.keys() - set(Manifest.__struct_fields__):
        if meant := get_close_matches(name.lower(), Manifest.__struct_fields__, 1, 0.8):
            message = _("gamesite.json has a field “%(field)s”. Did you mean “%(meant)s”?")
            raise BadGameError(message, {"field": name, "meant": meant[0]})
    if type(count := fields.get("players")) is int:
        fields["players"] = {"min": count, "max": count}
    if type(fields.get("version")) is int:
        fields["version"] = str(fields["version"])
    return fields


def invalid(reason: object) -> BadGameError:
    return BadGameError(_("gamesite.json is not valid: %(reason)s"), {"reason": str(reason)})


def slug_for(name: str) -> str:
    slug = slugify(name)[:40]
    if slug and not re.search(r"[^\W\x00-\x7f]", unicodedata.normalize("NFKD", name)):
        return slug
    # It has lost letters, so another name could give the same.
    return f"{slug or 'game'}-{sha256(name.casefold().encode()).hexdigest()[:6]}"
