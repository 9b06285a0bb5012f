"""The languages that a site offers. The settings import this."""

import re
from pathlib import Path

from django.conf.locale import LANG_INFO
from django.core.exceptions import ImproperlyConfigured
from django.utils.translation import to_locale


def installed_languages(folders: list[Path]) -> list[tuple[str, str]]:
    """English, and each that has a compiled catalogue: its code, and its name in itself."""
    compiled = (path for folder in folders for path in folder.glob("*/LC_MESSAGES/django.mo"))
    locales = sorted({path.parent.parent.name for path in compiled} - {"en"})
    return [("en", "English"), *((code(each), own_name(each)) for each in locales)]


def code(locale: str) -> str:
    return locale.lower().replace("_", "-")


def own_name(locale: str) -> str:
    if not (name := find_name(locale)):
        message = f"GAMESITE_LOCALE has a folder {locale!r}. Name it as in it or pt_BR."
        raise ImproperlyConfigured(message)
    return name[0].upper() + name[1:]


def find_name(locale: str) -> str | None:
    """None unless it is a language, and Django would look for a folder of just this name."""
    if not re.fullmatch(r"\w+", locale) or to_locale(code(locale)) != locale:
        return None
    if known := LANG_INFO.get(code(locale), {}).get("name_local"):
        return str(known)
    # Babel knows more languages, but it would take 9 MB of every worker.
    from babel import Locale, UnknownLocaleError

    try:
        return Locale.parse(locale).display_name or locale
    except (UnknownLocaleError, ValueError):
        return None
