import re
import unicodedata

from django.utils.translation import gettext_lazy as _

from rooms.catalogue.reading.errors import BadGameError

MAX_PATH_LENGTH = 255
CLUTTER = {"__MACOSX", "Thumbs.db", "node_modules"}
DRIVE_OR_SCHEME = re.compile(r"[A-Za-z]:|[^/]*:/")


def clean_path(name: str) -> str:
    """A path inside a game's folder. Windows writes backslashes, and macOS splits accents off."""
    path = unicodedata.normalize("NFC", name).replace("\\", "/")
    parts = [part for part in path.split("/") if part not in ("", ".")]
    shown = {"path": repr(name[:MAX_PATH_LENGTH])}
    if path.startswith("/") or ".." in parts or DRIVE_OR_SCHEME.match(path):
        raise BadGameError(_("The path %(path)s leads out of the game’s folder."), shown)
    if len(path) > MAX_PATH_LENGTH or any(unicodedata.category(c) in ("Cc", "Cs") for c in path):
        raise BadGameError(_("The path %(path)s is too long, or has control characters."), shown)
    return "/".join(parts)


def is_left_out(path: str) -> bool:
    """Hidden files too, since everybody can read a game's files, and .env or .git hold secrets."""
    return any(part[:1] in ("", ".") or part in CLUTTER for part in path.split("/"))
