"""Reads, updates, checks and compiles a language's gettext catalogues."""

import re
from collections.abc import Iterator
from copy import deepcopy
from io import BytesIO
from pathlib import Path

from babel.messages.catalog import Catalog, Message
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

# A lone % is among them, since it would fail where the text's placeholders are filled.
PLACEHOLDER = re.compile(r"%\(\w+\)[sd]|%[sd%]?|\{\w*\}|</?[a-z][^>]*>")
COUNT = re.compile(r"%\((count|counter)\)[sd]")


def catalogue_path(folder: Path, locale: str, domain: str) -> Path:
    return folder / locale / "LC_MESSAGES" / f"{domain}.po"


def read_catalogue(path: Path) -> Catalog:
    """Raises ValueError or PoFileError if it is malformed."""
    with path.open(encoding="utf-8-sig") as file:
        return read_po(file, abort_invalid=True)


def update_catalogue(path: Path, locale: str, texts: Catalog) -> Catalog:
    """Adds new texts. A translation whose text has gone becomes a comment at the end."""
    if path.exists():
        catalogue = read_catalogue(path)
    else:
        about = {"project": "Gamesite", "version": "", "header_comment": "# Gamesite"}
        unknown = dict.fromkeys(("last_translator", "language_team", "msgid_bugs_address"), " ")
        catalogue = Catalog(locale, fuzzy=False, **about, **unknown)
    catalogue.update(deepcopy(texts), no_fuzzy_matching=True, update_creation_date=False)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_po(written := BytesIO(), catalogue, width=100, include_lineno=False)
    path.write_bytes(written.getvalue())
    return catalogue


def forms(text: str | tuple[str, ...] | list[str] | None) -> list[str]:
    return [text or ""] if text is None or isinstance(text, str) else list(text)


def is_translated(message: Message) -> bool:
    return all(forms(message.string)) and not message.fuzzy


def has_right_placeholders(message: Message) -> bool:
    """Also its HTML tags, which pages do not escape. A singular form may leave out the count."""
    wanted = {each for form in forms(message.id) for each in PLACEHOLDER.findall(form)}
    translations = forms(message.string)
    for number, translation in enumerate(translations, 1):
        found = set(PLACEHOLDER.findall(translation))
        may_lack_count = number < len(translations)
        missing = {each for each in wanted - found if not (may_lack_count and COUNT.match(each))}
        if missing - {"%%", "%"} or found - wanted - ({"%%"} if wanted - {"%"} else set()):
            return False
    return True


def mismatches(catalogue: Catalog) -> Iterator[str]:
    for message in catalogue:
        if message.id and is_translated(message) and not has_right_placeholders(message):
            yield forms(message.id)[0]


def untranslated(catalogue: Catalog) -> list[str]:
    return [forms(each.id)[0] for each in catalogue if each.id and not is_translated(each)]


def compile_catalogue(catalogue: Catalog) -> bytes:
    # Babel would fill an empty plural with the English, which would hide a built-in translation.
    complete = Catalog(catalogue.locale)
    complete.mime_headers = catalogue.mime_headers
    for message in filter(is_translated, catalogue):
        if message.id:
            complete.add(message.id, message.string, context=message.context)
    write_mo(compiled := BytesIO(), complete)
    return compiled.getvalue()
